"""Run directories: their files, their metadata, and how they are written and read."""
