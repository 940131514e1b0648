"""The report's section on the method, with its citations."""

from collections.abc import Sequence

from ..core.samples import TrainingSet
from ..runtime.messages import tr
from .elements import ModelDescription, ReportTable, SectionItem
from .page import format_report_number

FOUEDJIO_CITATION = (
    "Fouedjio, F. (2021). Classification random forest with exact conditioning for spatial prediction of categorical "
    "variables. Artificial Intelligence in Geosciences 2, 82–95. doi:10.1016/j.aiig.2021.11.003"
)
LINNENBRINK_CITATION = (
    "Linnenbrink, J., Milà, C., Ludwig, M. and Meyer, H. (2024). kNNDM CV: k-fold nearest-neighbour distance matching "
    "cross-validation for map accuracy estimation. Geoscientific Model Development 17, 5897–5912. "
    "doi:10.5194/gmd-17-5897-2024"
)


def format_input_summary(training_set: TrainingSet) -> str:
    grid = training_set.predictor_grid
    row_count, column_count = grid.shape
    cell_height_m, cell_width_m = grid.cell_size_m
    return tr(
        "The grid has {columns} × {rows} cells of {width} × {height} m, of which {samples} are sampled. "
        "The predictors are: {predictors}."
    ).format(
        columns=column_count,
        rows=row_count,
        width=format_report_number(cell_width_m),
        height=format_report_number(cell_height_m),
        samples=int((~training_set.is_digitised).sum()),
        predictors=", ".join(grid.predictor_names),
    )


def build_reference_elements(citations: Sequence[str]) -> list[SectionItem]:
    if not citations:
        return []
    return [ReportTable("", [tr("References")], [[citation] for citation in citations])]


def build_method_elements(
    training_set: TrainingSet, description: ModelDescription, method: str, seed: int, is_validated: bool
) -> list[SectionItem]:
    """Return a paragraph that can be quoted in a map's notes, its references, and the elements of `description`."""
    introduction = tr("The map was made with Exact Forest, by the method “{method}” with the seed {seed}.")
    sentences = [introduction.format(method=method, seed=seed), format_input_summary(training_set)]
    citations = []
    if description.text:
        sentences.append(description.text)
    if training_set.is_log_transformed:
        sentences.append(tr("The logarithm of the value was modelled."))
    if method.startswith("exact"):
        sentences.append(tr("The forest is conditioned to honour all hard data, after Fouedjio (2021)."))
        citations.append(FOUEDJIO_CITATION)
    if is_validated:
        sentences.append(tr("Accuracy was estimated on distance-matched folds, after Linnenbrink and others (2024)."))
        citations.append(LINNENBRINK_CITATION)
    return [" ".join(sentences), *build_reference_elements(citations), *description.elements]
