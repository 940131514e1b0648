"""The report of a map of the parts of a whole."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..core.arrays import AnyArray
from ..core.soil_texture import TEXTURE_LEGEND
from ..runtime.messages import tr
from ..validation.evaluation import EvaluationResult
from .elements import ReportSection, SectionItem
from .maps import MapFigureBuilder
from .values import build_regression_score_elements


def build_composition_sections(
    figure_builder: MapFigureBuilder,
    images: Mapping[str, AnyArray],
    part_names: Sequence[str],
    results: Mapping[str, EvaluationResult],
) -> list[ReportSection]:
    """Return a section for each part, and one for any texture. `images` are the rasters' overviews by name."""
    sections = []
    for index, name in enumerate(part_names):
        items: list[SectionItem] = [
            figure_builder.build_value_map(tr("Mean"), images["mean"][index], name),
            figure_builder.build_value_map(
                tr("Standard deviation"), images["standard_deviation"][index], name, "YlOrBr"
            ),
        ]
        if name in results:
            items += build_regression_score_elements(results[name].split, {tr("This method"): results[name]})
        sections.append(ReportSection(name, items))
    if "texture" in images:
        label = tr("Probability of the texture class")
        items = [
            *figure_builder.build_code_map(
                tr("Most probable class"), np.nan_to_num(images["texture"][0]).astype(int), TEXTURE_LEGEND
            ),
            figure_builder.build_value_map(label, images["texture_probability"][0], label, "Blues", (0, 1)),
        ]
        sections.insert(0, ReportSection(tr("USDA texture class"), items))
    return sections


def describe_composition_method() -> str:
    return tr(
        "The log-ratio of each part against the rest is mapped by kriging and a forest, and conditioned on the "
        "samples. The parts' errors are drawn together, and every draw is rescaled to the total."
    )
