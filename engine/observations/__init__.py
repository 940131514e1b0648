"""Conversion of the features of sample layers into a training set with one sample per grid cell."""
