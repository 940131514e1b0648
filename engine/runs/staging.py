"""The layout of a staging directory, which holds a job's outputs until they are committed."""

from pathlib import Path

STAGING_PREFIX = ".exactforest-unfinished-"
OUTPUT_SUBDIRECTORY = "new"
LOCK_SUBDIRECTORY = "held"  # It has one lock file for each output.
BACKUP_PREFIX = "old-"  # For the files that a commit replaces.


def is_from_interrupted_commit(path: Path, metadata_filename: str) -> bool:
    """Return whether `path` is a job's output that lacks its metadata file because a commit was killed."""
    for staging_directory in path.parent.glob(STAGING_PREFIX + "*"):
        if (staging_directory / (BACKUP_PREFIX + metadata_filename)).exists():
            return True
        output_directory = staging_directory / OUTPUT_SUBDIRECTORY
        was_reserved = (staging_directory / LOCK_SUBDIRECTORY / path.name).exists()
        was_moved = was_reserved and not (output_directory / path.name).exists()
        if was_moved and (output_directory / metadata_filename).exists():
            return True
    return False
