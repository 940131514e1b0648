"""Conversion of collar, interval and survey tables to one sample per drill hole."""
