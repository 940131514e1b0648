"""Reading, writing, styling and rasterisation of vector layers."""
