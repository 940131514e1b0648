"""The results that only name files. The workflow can import them, unlike `results`, whose runs open the editor."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .runtime.messages import tr
from .settings.options import OptionType


def declare_output(output_type: OptionType, label: str) -> Any:
    """Declare a field that is not also an option, so that Processing offers it as an output. Order matters there."""
    return field(default=None, metadata={"kind": output_type, "label": label})


@dataclass(frozen=True, kw_only=True)
class Written:
    """The result of a task that writes files. It is accepted wherever a path is.

    Attributes
    ----------
    out : Path
        The output file or directory.
    """

    out: Path

    def __fspath__(self) -> str:
        return str(self.out)


@dataclass(frozen=True, kw_only=True)
class Polygons(Written):
    """A vectorised map. Each layer is given as ``FILE|layername=NAME``, which QGIS and the other tasks accept.

    Attributes
    ----------
    units : str
        The unit polygons, or the targets of a map of values.
    contacts, faults : str or None
        The line layers of a class map.
    """

    units: str
    contacts: str = declare_output(OptionType.VECTOR, tr("Contacts"))
    faults: str | None = declare_output(OptionType.VECTOR, tr("Faults"))
