import pytest

from exactforest.engine.observations.class_lookup import find_class_index
from exactforest.engine.runtime.errors import UserError

CLASS_NAMES = ("Granite", "Qa", "QA")


@pytest.mark.parametrize(
    ("name", "expected"),
    [pytest.param("QA", 2, id="exact"), pytest.param(" GRANITE ", 0, id="case_and_whitespace")],
)
def test_find_class_index_unique_match_returns_index(name, expected):
    assert find_class_index(name, CLASS_NAMES) == expected


@pytest.mark.parametrize("name", [pytest.param("Basalt", id="unknown"), pytest.param("qa", id="ambiguous")])
def test_find_class_index_no_unique_match_raises(name):
    with pytest.raises(UserError, match=f"no class “{name}”. Choose from: Granite, Qa, QA"):
        find_class_index(name, CLASS_NAMES)
