"""The steps that start from a finished run: polygons, targets, comparison with a prior map, and the next stops."""
