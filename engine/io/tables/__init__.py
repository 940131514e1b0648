"""Attribute tables: delimited text, numerals, coordinate and geometry columns, and CSV output."""
