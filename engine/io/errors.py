"""Translation of GDAL's errors into `UserError`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from osgeo import gdal, ogr, osr

from ..runtime.errors import UserError
from ..runtime.messages import tr


def translate_read_errors(name: str | Path) -> AbstractContextManager[None]:
    """Return a context manager for GDAL calls that read the layer `name`."""
    message = tr("Cannot read {name}: {reason}. Check that the file is there and complete.")
    return _translate_gdal_errors(message, name)


def translate_write_errors(name: str | Path) -> AbstractContextManager[None]:
    """Return a context manager for GDAL calls that write the file `name`."""
    message = tr("Cannot write {name}: {reason}. Check the free space and your right to write there.")
    return _translate_gdal_errors(message, name)


def translate_crs_errors(name: str | Path) -> AbstractContextManager[None]:
    """Return a context manager for GDAL calls that use the CRS of the layer `name`."""
    message = tr("Cannot use the CRS of {name}: {reason}. Give the layer its correct CRS.")
    return _translate_gdal_errors(message, name)


@contextmanager
def _translate_gdal_errors(message: str, name: str | Path) -> Iterator[None]:
    """Re-raise a `RuntimeError` as a `UserError`, formatting `message` with `name` and the error's first line.

    GDAL's exceptions are enabled and its logging is disabled on this thread only, so other plugins are unaffected.
    """
    gdal.ErrorReset()  # GDAL 3.8 raises the thread's last error again whenever exceptions are enabled or disabled.
    with gdal.ExceptionMgr(), ogr.ExceptionMgr(), osr.ExceptionMgr(), gdal.quiet_errors():
        try:
            yield
        except (RuntimeError, UnicodeDecodeError) as error:
            raise UserError(message.format(name=name, reason=_extract_reason(error))) from error
        finally:
            gdal.ErrorReset()


def _extract_reason(error: RuntimeError | UnicodeDecodeError) -> str:
    # The bindings raise `UnicodeDecodeError` if GDAL's message quotes bytes of a corrupt file.
    text = error.object.decode(errors="replace") if isinstance(error, UnicodeDecodeError) else str(error)
    first_line, _, _ = text.strip().partition("\n")
    return first_line.rstrip(".")


def close_dataset(dataset: gdal.Dataset) -> None:
    """Flush and close a writable `dataset`. Raise `RuntimeError` if that fails."""
    gdal.ErrorReset()
    # If `Close` itself raises, GDAL 3.10 frees the dataset twice, which crashes QGIS.
    with gdal.ExceptionMgr(useExceptions=False):
        error_code = dataset.Close()
        has_failed = bool(error_code) or gdal.GetLastErrorType() >= gdal.CE_Failure
        reason = gdal.GetLastErrorMsg()
        gdal.ErrorReset()
    if has_failed:
        raise RuntimeError(reason)
