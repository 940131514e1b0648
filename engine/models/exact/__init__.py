"""The default method: an ensemble of kriging and a forest, conditioned locally to honour all hard data."""
