"""Sampling design: acquisition scores and routes through the selected stops."""
