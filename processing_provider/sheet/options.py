"""The user's choices for a sheet."""

from dataclasses import dataclass
from pathlib import Path

from ...engine.settings.sources import RasterSource


@dataclass(frozen=True, kw_only=True)
class SheetOptions:
    title: str = ""  # If empty, a default that suits the run.
    author: str = ""
    credits: str = ""
    scale: float | None = None  # The denominator. If None, the largest round scale that fits.
    paper_name: str | None = None  # A key of `PAPER_SIZES_MM`. If None, the smallest adequate paper.
    elevation: RasterSource | None = None  # If None, the run's own elevation model.
    section_paths: tuple[Path, ...] = ()  # GeoPackages that the task `section` wrote.
