"""The stratigraphic column as a potential field in three dimensions."""
