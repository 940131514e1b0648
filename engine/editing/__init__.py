"""Edits as data, and the operator that applies them to a class map, on screen and in a run."""
