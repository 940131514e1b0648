"""Conversion of a class raster to smooth polygons and contact lines that share their boundaries."""
