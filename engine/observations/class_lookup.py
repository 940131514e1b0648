"""Lookup of a class by the name that a user typed in an option."""

from collections.abc import Sequence

from ..io.tables.field_names import normalise_name
from ..runtime.errors import UserError
from ..runtime.messages import format_list, tr

_MAX_LISTED_CLASSES = 40


def find_class_index(name: str, class_names: Sequence[str]) -> int:
    """Return the index of `name` in `class_names`, or else of the only match that ignores case and outer whitespace.

    Raise `UserError` if there is no match or several.
    """
    if name in class_names:
        return class_names.index(name)
    key = normalise_name(name)
    indices = [index for index, class_name in enumerate(class_names) if normalise_name(class_name) == key]
    if len(indices) != 1:
        message = tr("The map has no class “{name}”. Choose from: {names}.")
        raise UserError(message.format(name=name, names=format_list(class_names, _MAX_LISTED_CLASSES)))
    return indices[0]
