"""Detection of hand edits to the vector layers that were derived from a map."""

from pathlib import Path

from ..io.vector.checksums import find_edited_layers
from ..runtime.errors import UserError


def compute_edited_checksum(path: Path, layer_name: str) -> str:
    """Return the checksum of the layer's committed features, or "" if they are as they were derived."""
    try:
        return find_edited_layers(path, [layer_name]).get(layer_name, "")
    except UserError:  # The file is missing, or the user has exported the layer to another format.
        return ""
