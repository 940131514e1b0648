"""The colours of classes: those of a layer's style, and distinguishable defaults."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import compress, cycle, product

import numpy as np

from ..core.arrays import FloatArray
from ..core.geological_colours import find_conventional_colour
from ..io.tables.field_names import normalise_name
from ..settings.sources import VectorSource
from .labels import get_label_key, normalise_label

# Tints typical of geological maps. Each differs from its neighbours in lightness as well as in hue.
_DEFAULT_COLOURS = (
    "#ecc66a", "#7aa6d2", "#dd8273", "#8fc48a", "#a98cc4", "#f3bccd", "#b38c68", "#bfe0f2", "#62b0a8", "#f5e9b0",
    "#eb9c55", "#c9dd8f", "#c477a0", "#bdbdbd", "#7c88c4", "#f7cfae", "#a3a352", "#d9c9ee", "#5f9c72", "#9fe3cc",
)  # fmt: skip
_RAMP_RGB = np.array([(43, 92, 158), (140, 196, 216), (250, 240, 170), (240, 150, 80), (178, 34, 48)])

_LINEAR_RGB_TO_LMS = np.array([(0.4122, 0.5363, 0.0514), (0.2119, 0.6807, 0.1074), (0.0883, 0.2817, 0.63)])
_LMS_TO_OKLAB = np.array([(0.2105, 0.7936, -0.0041), (1.978, -2.4286, 0.4506), (0.0259, 0.7828, -0.8087)])

# Lightness, chroma and distances are in OKLab units times 100.
_CANDIDATE_CHANNEL_LEVELS = range(45, 256, 14)
_MIN_LIGHTNESS = 58
_MAX_LIGHTNESS = 96
_MAX_CHROMA = 12
_MIN_DISTANCE = 7.0  # Enough to distinguish two patches on paper.
_MIN_NEIGHBOUR_DISTANCE = 1.5 * _MIN_DISTANCE
_DUPLICATE_DISTANCE = 0.01
_CROWDING_WEIGHT = 12
_HUE_WEIGHT = 8
_HUE_TOLERANCE_RADIANS = 0.2


def get_style_colours(source: VectorSource, field: str, labels: Iterable[str]) -> dict[str, str]:
    """Return the colours that the style of `source` gives to `labels` in `field`. An exact spelling is preferred."""
    field_styles = [style for name, style in source.colours.items() if normalise_name(name) == normalise_name(field)]
    if not field_styles:
        return {}
    colours_by_label = {}
    colours_by_key = {}
    for text, colour in field_styles[0].items():
        if re.fullmatch("#[0-9a-fA-F]{6}", colour):
            colours_by_label[normalise_label(text)] = colour.lower()
            colours_by_key[get_label_key(text)] = colour.lower()
    return {
        label: colours_by_label.get(label) or colours_by_key[get_label_key(label)]
        for label in labels
        if get_label_key(label) in colours_by_key
    }


def assign_class_colours(
    class_names: Sequence[str],
    fixed_colours: Mapping[str, str],
    titles_and_ages: Mapping[str, tuple[str, str]] | None = None,
) -> tuple[str, ...]:
    """Return a "#rrggbb" colour for each of `class_names`.

    A class that is not in `fixed_colours` greedily takes the candidate that is nearest to its conventional colour while
    distinguishable from those already assigned. Any two classes may meet on the map, but neighbours in `class_names`
    are the likeliest to, so they are separated further. `titles_and_ages` helps to identify the conventional colour.
    """
    titles_and_ages = titles_and_ages or {}
    colours = {name: fixed_colours[name] for name in class_names if fixed_colours.get(name)}
    free_names = [name for name in class_names if name not in colours]
    conventional_colours = {}
    for name in free_names:
        title, age = titles_and_ages.get(name, ("", ""))
        if conventional_colour := find_conventional_colour(name, title, age):
            conventional_colours[name] = conventional_colour
    other_names = dict.fromkeys(name for name in free_names if name not in conventional_colours)
    preferred_colours = conventional_colours | dict(zip(other_names, cycle(_DEFAULT_COLOURS)))

    candidates = list(dict.fromkeys([*preferred_colours.values(), *_list_printable_colours()]))
    candidates_oklab = _convert_to_oklab(candidates)
    min_distances = np.full(len(candidates), np.inf)  # From each candidate to the assigned colours.
    for colour in colours.values():
        min_distances = np.minimum(min_distances, _compute_distances(candidates_oklab, colour))

    for name, preferred_colour in preferred_colours.items():
        index = class_names.index(name)
        neighbour_names = class_names[max(index - 1, 0) : index + 2]
        neighbour_colours = [colours[neighbour] for neighbour in neighbour_names if neighbour in colours]
        crowding = _compute_crowding(candidates_oklab, min_distances, neighbour_colours)
        cost = _compute_distances(candidates_oklab, preferred_colour) + _CROWDING_WEIGHT * crowding
        if name in conventional_colours:  # The colour may become lighter or darker, but should keep its hue.
            cost += _compute_hue_penalty(candidates_oklab, preferred_colour)
        cost[min_distances <= _DUPLICATE_DISTANCE] = np.inf
        colours[name] = candidates[cost.argmin()]
        min_distances = np.minimum(min_distances, _compute_distances(candidates_oklab, colours[name]))
    return tuple(colours[name] for name in class_names)


def build_colour_ramp(colour_count: int) -> list[str]:
    """Return `colour_count` colours from blue through yellow to red, for classes that run from low to high."""
    stop_positions = np.arange(len(_RAMP_RGB))
    return [
        _format_hex_colour([np.interp(position, stop_positions, channel) for channel in _RAMP_RGB.T])
        for position in np.linspace(0, len(_RAMP_RGB) - 1, colour_count)
    ]


def _format_hex_colour(rgb: Sequence[float]) -> str:
    return "#" + "".join(f"{round(channel):02x}" for channel in rgb)


def _convert_to_oklab(colours: Sequence[str]) -> FloatArray:
    """Return `colours` as `(colour_count, 3)` in OKLab (Ottosson, 2020) times 100, a perceptually uniform space."""
    srgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).reshape(-1, 3) / 255
    linear_rgb = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)  # The sRGB transfer function.
    lms = linear_rgb @ _LINEAR_RGB_TO_LMS.T
    return 100 * np.cbrt(lms) @ _LMS_TO_OKLAB.T


@cache
def _list_printable_colours() -> list[str]:
    """Return a lattice of colours that are not saturated, and are light enough for black lines to show on them."""
    colours = [_format_hex_colour(rgb) for rgb in product(_CANDIDATE_CHANNEL_LEVELS, repeat=3)]
    lightness, green_red, blue_yellow = _convert_to_oklab(colours).T
    chroma = np.hypot(green_red, blue_yellow)
    is_printable = (lightness > _MIN_LIGHTNESS) & (lightness < _MAX_LIGHTNESS) & (chroma < _MAX_CHROMA)
    return list(compress(colours, is_printable))


def _compute_distances(candidates_oklab: FloatArray, colour: str) -> FloatArray:
    return np.linalg.norm(candidates_oklab - _convert_to_oklab([colour]), axis=1)


def _compute_crowding(
    candidates_oklab: FloatArray, min_distances: FloatArray, neighbour_colours: list[str]
) -> FloatArray:
    """Return by how much each candidate is too close to any assigned colour and to each of `neighbour_colours`."""
    neighbour_shortfall = sum(
        (_MIN_NEIGHBOUR_DISTANCE - _compute_distances(candidates_oklab, colour)).clip(min=0) / 2
        for colour in neighbour_colours
    )
    return (_MIN_DISTANCE - min_distances).clip(min=0) + neighbour_shortfall


def _compute_hue_penalty(candidates_oklab: FloatArray, colour: str) -> FloatArray:
    """Return each candidate's cost for differing in hue from `colour`, weighted by the chroma of `colour`."""
    # As a complex number, a colour's (a, b) has its chroma as modulus and its hue as argument.
    candidates_ab = candidates_oklab[:, 1] + 1j * candidates_oklab[:, 2]
    _, green_red, blue_yellow = _convert_to_oklab([colour])[0]
    colour_ab = complex(green_red, blue_yellow)
    hue_differences = np.abs(np.angle(candidates_ab * colour_ab.conjugate()))
    return _HUE_WEIGHT * abs(colour_ab) * (hue_differences - _HUE_TOLERANCE_RADIANS).clip(min=0)
