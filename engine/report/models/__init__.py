"""The description, tables and figures of each fitted model."""
