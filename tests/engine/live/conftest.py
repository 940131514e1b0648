import pytest
from editing_survey import EditingSurvey
from layered_scene import LayeredScene


@pytest.fixture(scope="session")
def survey(tmp_path_factory):
    return EditingSurvey(tmp_path_factory.mktemp("editing"))


@pytest.fixture
def live_map(survey):
    return survey.run.live()


@pytest.fixture(scope="session")
def shared_live_map(survey):
    """A live map that keeps its caches between tests. Each test must first set its strokes with `update`."""
    return survey.run.live()


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    return LayeredScene(tmp_path_factory.mktemp("layered"))
