"""The map sheet: a print layout of a run, and its export to PDF."""
