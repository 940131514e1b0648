"""Options for execution and output that several tasks share."""

from dataclasses import dataclass
from typing import Any

from ..runtime.messages import tr
from .options import OptionType, Settings, declare_option


def declare_threads_option() -> Any:
    return declare_option(tr("Threads"), tr("How many cores to use; all by default."), default=None, limits=(1, 1024))


@dataclass(frozen=True, kw_only=True)
class ExecutionOptions(Settings):
    seed: int = declare_option(
        tr("Random seed"),
        tr("The same seed gives the same result. By default 0, or in an update the previous run's."),
        default=0,
        hide_default=True,
        limits=(0, 2**31 - 1),
    )
    threads: int | None = declare_threads_option()


@dataclass(frozen=True, kw_only=True)
class MapOptions(Settings):
    """Options of every task that writes a run directory."""

    report: bool = declare_option(
        tr("Write a report"), tr("One HTML page with the maps, scores and method."), default=False, is_advanced=False
    )
    scheduler: str | None = declare_option(
        tr("Dask scheduler"),
        tr("The address of a Dask cluster that maps the tiles. Its workers need this package and the rasters."),
        default=None,
    )


def declare_overwrite_option() -> Any:
    return declare_option(
        tr("Overwrite"), tr("Replace earlier results, once the new ones are complete."), default=False
    )


def declare_run_option() -> Any:
    """Declare the option for an existing run directory."""
    return declare_option(
        tr("Run folder"), tr("The folder of an earlier prediction."), kind=OptionType.DIRECTORY, is_advanced=False
    )
