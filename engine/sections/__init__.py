"""Cross-sections and contact surfaces, from the stratigraphic field of a finished run."""
