"""The versions of installed packages, beside the remains of an interrupted upgrade."""

import sys

import pytest
import scipy

from exactforest.engine.runtime import requirements


@pytest.fixture(autouse=True)
def empty_dist_info(tmp_path, monkeypatch):
    (tmp_path / "scipy-0.1.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)


def test_get_installed_version_skips_empty_dist_info(monkeypatch):
    monkeypatch.delitem(sys.modules, "scipy")
    assert requirements.get_installed_version("scipy") == scipy.__version__


def test_iter_installed_distributions_skips_empty_dist_info():
    versions = {name.lower(): version for name, version in requirements.iter_installed_distributions()}
    assert versions["scipy"] == scipy.__version__
