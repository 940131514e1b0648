"""Covariance functions, their estimation, and kriging."""
