import pytest
from samples import SampleWorkspace


@pytest.fixture
def workspace(tmp_path):
    return SampleWorkspace(tmp_path)
