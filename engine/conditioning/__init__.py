"""Conditioning of fields on hard data: quadratic programs, the local correction and Gibbs sampling."""
