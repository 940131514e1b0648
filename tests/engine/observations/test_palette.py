"""Default colours follow the conventions of geological maps and are distinguishable."""

import colorsys
import math
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactforest.engine.observations.palette import assign_class_colours

HUE_RANGES = {"red": (325, 385), "yellow": (35, 70), "green": (75, 180), "blue": (185, 245), "purple": (250, 310)}
ROCKS = ["granite", "granodiorite", "basalt", "gabbro", "limestone", "shale", "sandstone", "gneiss", "unit", "Qa"]


def parse_rgb(colour):
    return list(bytes.fromhex(colour.removeprefix("#")))


def compute_rgb_distance(colour, other_colour):
    return math.dist(parse_rgb(colour), parse_rgb(other_colour))


def has_hue(colour, hue_name):
    hue_fraction, _, _ = colorsys.rgb_to_hsv(*parse_rgb(colour))
    hue = 360 * hue_fraction
    min_hue, max_hue = HUE_RANGES[hue_name]
    return min_hue <= hue <= max_hue or min_hue <= hue + 360 <= max_hue


@pytest.mark.parametrize(
    ("name", "title", "age", "expected_hue"),
    [
        pytest.param("Granite", "", "", "red", id="rock"),
        pytest.param("Biotite monzogranites", "", "Cretaceous", "red", id="igneous_ignores_age"),
        pytest.param("黑云母花岗岩", "", "", "red", id="chinese"),
        pytest.param("Kg", "Granito del Cerro", "", "red", id="title"),
        pytest.param("Metabasalt with granite dykes", "", "", "green", id="first_rock"),
        pytest.param("Mafic volcanic rock", "", "", "green", id="composition"),
        pytest.param("Caliza", "", "", "blue", id="spanish"),
        pytest.param("Limestone", "", "Late Cretaceous", "green", id="sedimentary_uses_age"),
        pytest.param("Tr2", "", "Triásico", "purple", id="age_only"),
        pytest.param("Aluvión", "", "", "yellow", id="cover"),
    ],
)
def test_assign_class_colours_uses_conventional_hue(name, title, age, expected_hue):
    _, _, colour = assign_class_colours(["a", "b", name], fixed_colours={}, titles_and_ages={name: (title, age)})
    assert has_hue(colour, expected_hue)


def test_assign_class_colours_same_rock_varies_within_hue():
    colours = assign_class_colours([f"Granite {number}" for number in range(8)], fixed_colours={})
    assert len(set(colours)) == 8
    assert all(has_hue(colour, "red") for colour in colours)


@given(st.lists(st.sampled_from(ROCKS), min_size=2, max_size=25))
def test_assign_class_colours_all_pairs_are_distinguishable(rocks):
    colours = assign_class_colours([f"{rock} {number}" for number, rock in enumerate(rocks)], fixed_colours={})
    assert min(compute_rgb_distance(*pair) for pair in combinations(colours, 2)) > 13


def test_assign_class_colours_fixed_colour_is_kept_and_avoided():
    (default_granite_colour,) = assign_class_colours(["Granite"], fixed_colours={})
    granite_colour, basalt_colour = assign_class_colours(["Granite", "Basalt"], {"Basalt": default_granite_colour})
    assert basalt_colour == default_granite_colour
    assert compute_rgb_distance(granite_colour, basalt_colour) > 25
