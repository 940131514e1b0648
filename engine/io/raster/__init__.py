"""Reading input rasters in any format, and writing and reading output GeoTIFFs."""
