"""File input and output through GDAL, with the grid and the coordinate reference systems that it needs."""
