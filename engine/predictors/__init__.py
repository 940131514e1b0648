"""Predictors on the output grid: resampled rasters, rasterised vector layers, and bands derived from them."""
