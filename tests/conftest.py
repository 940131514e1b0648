"""Fixtures for all tests. `./run test` puts the checkout on the path as `exactforest`."""

import gc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from osgeo import gdal

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The directory `../shared`, which holds real data. The test is skipped if the data is absent."""
    shared_directory = Path(__file__).resolve().parents[2] / "shared"
    if not (shared_directory / "data").is_dir():
        pytest.skip("needs the real data in ../shared/data, which is not part of the repository")
    return shared_directory


@pytest.fixture(scope="session", autouse=True)
def close_gdal_datasets():
    """Close every open dataset before QGIS exits and unloads GDAL's drivers. Closing one later crashes Python."""
    yield
    gc.collect()
    for instance in gc.get_objects():
        # SWIG's `this` is the pointer to the C++ object, and `thisown` is True if Python must free it.
        if type(instance) is gdal.Dataset and instance.this is not None and instance.thisown:
            instance.Close()
