"""Checks of the versions of Python and the libraries. Runs on Python 3.9, so that it can report an outdated one."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from traceback import walk_tb

from .errors import UserError
from .messages import tr

MIN_PYTHON_VERSION = (3, 12)
# Distribution name: (module name, minimum version). pyproject.toml and environment-oldest.yml repeat the versions.
REQUIRED_LIBRARIES = {
    "GDAL": ("osgeo.gdal", (3, 8)),
    "numpy": ("numpy", (1, 26)),
    "scipy": ("scipy", (1, 11)),
    "scikit-learn": ("sklearn", (1, 4)),  # Earlier releases store class counts in a tree's leaves, not fractions.
}


def is_python_outdated() -> bool:
    return sys.version_info < MIN_PYTHON_VERSION


def get_installed_version(distribution: str) -> str:
    """Return the version of `distribution`, a key of `REQUIRED_LIBRARIES`, without importing it; "" if it is absent."""
    module_name, _ = REQUIRED_LIBRARIES[distribution]
    loaded_version = getattr(sys.modules.get(module_name), "__version__", "")
    return loaded_version or next((version for _, version in iter_installed_distributions(distribution)), "")


def iter_installed_distributions(name: str = "") -> Iterator[tuple[str, str]]:
    """Yield (name, version) for the distributions on `sys.path` that are called `name`, or for all if it is empty.

    An interrupted upgrade can leave a .dist-info directory without metadata, which is skipped.
    """
    for distribution in metadata.distributions(name=name or None):
        with suppress(FileNotFoundError):  # Python 3.15 raises it for such a directory.
            fields = distribution.metadata
            if "Name" in fields and "Version" in fields:
                yield fields["Name"], fields["Version"]


def find_outdated_libraries() -> list[str]:
    """Return the distributions that are installed in a version below the minimum."""
    outdated_libraries = []
    for distribution, (_, min_version) in REQUIRED_LIBRARIES.items():
        version = tuple(map(int, re.findall(r"\d+", get_installed_version(distribution))))
        if version and version < min_version:
            outdated_libraries.append(distribution)
    return outdated_libraries


def describe_unmet_requirements() -> list[str]:
    """Return a message for an outdated Python and one for each outdated library. Absent libraries are not listed."""
    messages = []
    if is_python_outdated():
        python_version = _format_version(sys.version_info[:3])
        messages.append(_format_upgrade_message("Python", MIN_PYTHON_VERSION, python_version))
    for distribution in find_outdated_libraries():
        _, min_version = REQUIRED_LIBRARIES[distribution]
        messages.append(_format_upgrade_message(distribution, min_version, get_installed_version(distribution)))
    return messages


def _format_upgrade_message(name: str, min_version: tuple[int, ...], installed_version: str) -> str:
    message = tr("Exact Forest needs {name} {oldest} or newer, and found {version}: install that, or a newer QGIS.")
    return message.format(name=name, oldest=_format_version(min_version), version=installed_version)


def _format_version(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def describe_missing_blas() -> str:
    """Return a warning if numpy, which the caller must have imported, was built without BLAS, else ""."""
    blas = sys.modules["numpy"].show_config(mode="dicts").get("Build Dependencies", {}).get("blas", {})
    if blas.get("found", True) and blas.get("name") != "none":
        return ""
    return tr(
        "This numpy was built without BLAS, so kriging can be many times slower. "
        "Install a numpy or a QGIS that has OpenBLAS, MKL or Accelerate."
    )


def find_failed_import(error: Exception) -> str:
    """Return the third-party package whose import raised `error`, or "" if `error` has another cause.

    The traceback decides, because a package that was built for another numpy can raise any exception on import.
    """
    module_names = [
        frame.f_globals.get("__name__", "")
        for frame, _ in walk_tb(error.__traceback__)
        if frame.f_code.co_name == "<module>"
    ]
    if isinstance(error, ImportError):
        module_names.append(error.name or str(error))

    distributions = {_get_top_level_name(module): name for name, (module, _) in REQUIRED_LIBRARIES.items()}
    for package in map(_get_top_level_name, module_names):
        if package != _get_top_level_name(__name__):
            return distributions.get(package, package)
    return ""


def _get_top_level_name(module_name: str) -> str:
    return module_name.partition(".")[0]


@contextmanager
def require_libraries() -> Iterator[None]:
    """Raise `UserError` if a library is outdated, or if the enclosed code fails to import one."""
    if messages := describe_unmet_requirements():
        raise UserError(" ".join(messages))
    try:
        yield
    except Exception as error:
        package = find_failed_import(error)
        if not package:
            raise
        message = tr(
            "The Python package {name} is missing or broken: {reason}. Install it with pip or conda, or in QGIS from "
            "the Exact Forest panel."
        )
        raise UserError(message.format(name=package, reason=error)) from error


@contextmanager
def translate_errors() -> Iterator[None]:
    """Convert library and file system failures to `UserError`. Wraps every public entry point."""
    try:
        with require_libraries():
            yield
    except OSError as error:
        message = tr("Cannot use a file: {reason}. Check its path, and your rights to it.")
        raise UserError(message.format(reason=error)) from None
    except UserError as error:
        # A chained GDAL exception may quote a password.
        error.__cause__ = None
        error.__context__ = None
        raise
