"""Opening input rasters with GDAL, and explaining why one cannot be opened."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from osgeo import gdal

from ...runtime.errors import UserError
from ...runtime.messages import tr
from ...settings.sources import RasterSource
from ..errors import translate_read_errors

# SAGA and R store a raster as two files. Users often select the companion, but GDAL opens the main file.
_MAIN_SUFFIXES = {".sgrd": ".sdat", ".gri": ".grd"}
_COMPANION_SUFFIXES = {main_suffix: companion_suffix for companion_suffix, main_suffix in _MAIN_SUFFIXES.items()}
_SIDECAR_SUFFIXES = {".aux", ".hdr", ".msk", ".ovr", ".prj", ".rrd", ".stx", ".tfw", ".wld", ".xml", ".dbf", ".rdc"}
_ARCHIVE_PATH = re.compile(r"(?i)(?P<archive>.*?\.(?P<format>zip|tar|tgz|tar\.gz))(?P<member>[/\\].+)?")


class DatasetPool:
    """Open handles of the raster at `path`, each used by one thread at a time. A pickled pool opens new handles.

    `name` identifies the raster in error messages.
    """

    def __init__(self, path: str, name: str, open_options: tuple[str, ...]) -> None:
        self._path = path
        self._name = name
        self._open_options = open_options
        self._idle_datasets: list[gdal.Dataset] = []

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self._path, self._name, self._open_options)

    @contextmanager
    def acquire_dataset(self) -> Iterator[gdal.Dataset]:
        """Yield a dataset for the exclusive use of the caller, and translate GDAL's errors meanwhile."""
        with translate_read_errors(self._name):
            try:
                dataset = self._idle_datasets.pop()  # Atomic, so no lock is needed.
            except IndexError:
                dataset = self._open_dataset()
            yield dataset
            dataset.FlushCache()  # GDAL's block cache, which all of QGIS shares, would otherwise grow with the raster.
            self._idle_datasets.append(dataset)

    def _open_dataset(self) -> gdal.Dataset:
        # With direct I/O, an uncompressed GeoTIFF bypasses the block cache, and strips can be read partially.
        with gdal.config_option("GTIFF_DIRECT_IO", "YES"):
            flags = gdal.OF_RASTER | gdal.OF_VERBOSE_ERROR
            return gdal.OpenEx(self._path, flags, open_options=list(self._open_options))


def resolve_gdal_path(path: str, name: str) -> str:
    """Return the path that GDAL must open for the raster `name`.

    `path` can be a raster, its companion file, a gzipped raster, an archive with one raster, or a member of an
    archive. Anything else, such as a URL or a subdataset, is returned unchanged.
    """
    suffix = Path(path).suffix.lower()
    if suffix in _MAIN_SUFFIXES:
        main_path = Path(path).with_suffix(_MAIN_SUFFIXES[suffix])
        if os.path.isfile(main_path):
            return os.path.abspath(main_path)

    match = _ARCHIVE_PATH.fullmatch(path)
    if match and os.path.isfile(match["archive"]):
        file_system = "/vsizip/" if match["format"].lower() == "zip" else "/vsitar/"
        archive_root = file_system + os.path.abspath(match["archive"])
        if match["member"]:
            return archive_root + match["member"]
        return _find_single_raster(archive_root, path, name)

    if not os.path.exists(path):
        return path
    if suffix == ".gz":
        return "/vsigzip/" + os.path.abspath(path)
    return os.path.abspath(path)


def _find_single_raster(archive_root: str, archive_path: str, name: str) -> str:
    """Return the GDAL path of the only raster in the virtual directory `archive_root`, or raise `UserError`."""
    with translate_read_errors(name):
        raster_members = [
            member
            for member in gdal.ReadDirRecursive(archive_root) or ()
            if _is_candidate_member(member) and _has_raster_driver(f"{archive_root}/{member}")
        ]
    if not raster_members:
        raise UserError(tr("{name} is damaged, or holds no raster. Unpack it to see.").format(name=name))
    if len(raster_members) > 1:
        raise create_multiple_rasters_error(name, f"{archive_path}/{min(raster_members)}")
    return f"{archive_root}/{raster_members[0]}"


def _is_candidate_member(member: str) -> bool:
    """Return False for the directories, macOS resource forks and sidecar files in an archive."""
    is_sidecar = Path(member).suffix.lower() in _SIDECAR_SUFFIXES
    return not (member.endswith("/") or member.startswith("__MACOSX") or is_sidecar)


def _has_raster_driver(path: str) -> bool:
    """Return whether a raster driver recognises `path`, whether or not it can open it."""
    with gdal.ExceptionMgr(useExceptions=False), gdal.quiet_errors():
        driver = gdal.IdentifyDriverEx(path, gdal.OF_RASTER)
        gdal.ErrorReset()
    return driver is not None


def _can_open(path: str, open_flags: int) -> bool:
    try:
        with translate_read_errors(path):
            return gdal.OpenEx(path, open_flags) is not None
    except UserError:
        return False


def create_multiple_rasters_error(name: str, example_path: str) -> UserError:
    message = tr("{name} holds several rasters. Give one of them, such as {example}")
    return UserError(message.format(name=name, example=example_path))


def diagnose_open_failure(path: str, name: str, gdal_message: str) -> UserError | None:
    """Return an error that explains better than `gdal_message` why `path` cannot be opened, or None."""
    if not os.path.isfile(path):
        return None
    suffix = Path(path).suffix.lower()
    companion_path = Path(path).with_suffix(_COMPANION_SUFFIXES.get(suffix, suffix))
    is_companion_missing = suffix in _COMPANION_SUFFIXES and not companion_path.exists()
    # Geosoft also uses the suffix .grd, for grids that have no companion and that GDAL does not recognise.
    is_unrecognised_grd = suffix == ".grd" and not _has_raster_driver(path)

    if os.path.getsize(path) == 0:
        message = tr("{name} is empty. Copy or export it again.")
    elif suffix in _SIDECAR_SUFFIXES or suffix in _MAIN_SUFFIXES:
        message = tr(
            "{name} is only a part of a raster. Give the main file beside it, such as its .tif, .bil or .sdat."
        )
    elif is_companion_missing and not is_unrecognised_grd:
        message = tr("{name} cannot be read without {partner}. Put that file beside it.")
    elif suffix == ".grd" and "Unhandled datatype" in gdal_message:
        message = tr("The datatype line in {name} is not understood. In a text editor, delete any spaces at its end.")
    elif is_unrecognised_grd:
        message = tr(
            "{name} cannot be opened. If it is a Geosoft grid, export it as a GeoTIFF of values or as ER Mapper .ers."
        )
    elif _can_open(path, gdal.OF_VECTOR) and not _can_open(path, gdal.OF_RASTER):
        message = tr("{name} is a vector layer or a table, not a raster. Rasterize it first.")
    else:
        return None
    return UserError(message.format(name=name, partner=companion_path.name))


def list_dataset_files(source: RasterSource) -> list[str]:
    """Return the path of `source` and, if it can be opened, the paths of all files that it consists of."""
    try:
        gdal_path = resolve_gdal_path(source.path, name="")
        datasets = DatasetPool(gdal_path, name="", open_options=source.open_options)
        with datasets.acquire_dataset() as dataset:
            return [source.path, *(dataset.GetFileList() or ())]
    except UserError:
        return [source.path]
