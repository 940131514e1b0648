"""Presence-background models, which rank unlabelled ground by its likeness to known occurrences."""
