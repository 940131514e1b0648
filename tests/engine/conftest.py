"""The engine's tests also run without QGIS, under `./run oldest` and `./run latest`."""

from importlib.util import find_spec

import pytest

if find_spec("qgis") is None:

    @pytest.fixture
    def qgis_app():
        pytest.skip("needs QGIS, which conda-forge does not build for this environment")
