"""The types that all other packages share: arrays, windows, samples, constraints, evidence and model interfaces."""
