"""The interactive editing session over a finished run, and its preview for a GIS."""
