"""The sheet's default title and its notes on method, accuracy and sources."""

from datetime import date
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from ...engine.report.run_summary import format_accuracy, get_target_name
from ...engine.runtime.messages import format_list, replace_control_characters, tr
from ...engine.settings.statuses import Status

if TYPE_CHECKING:
    from ...engine.sheet.content import SheetContent

_EVIDENCE_OPTIONS = ("contacts", "faults", "bedding", "exclusions", "strokes")
_MAX_LISTED_PREDICTORS = 12


def get_default_title(content: "SheetContent") -> str:
    if content.has_binned_classes:
        return tr("Predicted classes of {field}").format(field=get_target_name(content.metadata))
    return tr("Predicted bedrock and cover") if content.cover_path else tr("Predicted geological map")


def format_sheet_notes(content: "SheetContent", credits: str) -> dict[str, str]:
    """Return {heading: paragraph}, without control characters. `credits` opens the paragraph on sources."""
    notes = {
        tr("Method"): _format_method_note(content),
        tr("Accuracy"): _format_accuracy_note(content),
        tr("Sources"): _format_sources_note(content, credits),
    }
    return {heading: replace_control_characters(paragraph) for heading, paragraph in notes.items()}


def _format_method_note(content: "SheetContent") -> str:
    metadata = content.metadata
    cell_height_m, cell_width_m = content.grid.cell_size_m
    template = tr(
        "A prediction, not a survey: Exact Forest {version}, method “{method}”, cells of {width} × {height} m."
    )
    sentences = [
        template.format(
            version=metadata["versions"]["exactforest"],
            method=metadata["settings"]["method"],
            width=f"{cell_width_m:.4g}",
            height=f"{cell_height_m:.4g}",
        )
    ]
    if "applied" in metadata:
        sentences.append(tr("The model was fitted in another area."))
    sentences += _describe_samples(content)
    if "revised" in metadata:
        sentences.append(tr("The map has been edited by hand. The estimated accuracy is that of the unedited map."))
    if metadata.get("model_window"):
        sentences.append(tr("Some of the samples lie beyond this sheet."))
    if content.cover_path:
        sentences.append(tr("The bedrock beneath the stippled cover is predicted without the samples of cover."))
    if "bedding" in content.observation_paths:
        sentences.append(tr("Where readings of bedding crowd, only some are drawn."))
    if not content.has_binned_classes:
        sentences.append(
            tr(
                "A contact is defined where it was observed or samples bracket it, and otherwise graded by the "
                "confidence of the prediction."
            )
        )
    return " ".join(sentences)


def _describe_samples(content: "SheetContent") -> list[str]:
    """Return the sentences that state how many samples there are and whether the method honours them."""
    status_counts = content.metadata["samples"]
    hard_data_count = status_counts.get(Status.BINDING, 0)
    training_only_count = status_counts.get(Status.TRAINING, 0)
    is_exact_method = content.metadata["settings"]["method"].startswith("exact")
    sentences = []
    if hard_data_count and is_exact_method:
        sentences.append(tr("It honours all {count:,} samples that are hard data.").format(count=hard_data_count))
        if training_only_count:
            sentences.append(tr("Samples used as soft data: {count:,}.").format(count=training_only_count))
    elif sample_count := hard_data_count + training_only_count:
        sentences.append(tr("It need not honour its {count:,} samples.").format(count=sample_count))
    if locked_count := status_counts.get(Status.LOCKED, 0):
        template = tr("Further samples that contradict locked ground and are not honoured: {count:,}.")
        sentences.append(template.format(count=locked_count))
    if uncertain_count := status_counts.get(Status.ALTERNATIVES, 0) + status_counts.get(Status.MEMBERSHIPS, 0):
        sentences.append(tr("Samples with an uncertain class: {count:,}.").format(count=uncertain_count))
    return sentences


def _format_accuracy_note(content: "SheetContent") -> str:
    fallback_text = tr("The accuracy was not estimated.")
    surface_text = format_accuracy(content.metadata) or fallback_text
    if not content.bedrock_metadata:
        return surface_text
    bedrock_text = format_accuracy(content.bedrock_metadata) or fallback_text
    template = tr("Bedrock, tested only where it was sampled: {bedrock} Surface: {surface}")
    return template.format(bedrock=bedrock_text, surface=surface_text)


def _format_sources_note(content: "SheetContent", credits: str) -> str:
    predictor_names = [predictor["name"] for predictor in content.metadata["inputs"]["predictors"]]
    inputs_sentence = tr("Observations: {observations}. Predictors ({count}): {predictors}.").format(
        observations=format_list(_list_observation_names(content)) or "–",
        count=len(predictor_names),
        predictors=format_list(predictor_names, _MAX_LISTED_PREDICTORS),
    )
    sentences = [credits, inputs_sentence]
    if content.topography:
        sentences.append(
            tr("Relief from {name}, lit from the north-west.").format(name=content.topography.elevation_name)
        )
    sentences.append(tr("Drawn on {date}.").format(date=date.today().isoformat()))
    return " ".join(sentences)


def _list_observation_names(content: "SheetContent") -> list[str]:
    """Return the unique base names of the run's vector inputs. A sheet is distributed, and directories are private."""
    settings = content.metadata["settings"]
    sources = [settings["samples"], *settings["more_samples"], settings.get("old_map")]
    for option_name in _EVIDENCE_OPTIONS:
        sources += settings.get(option_name, ())
    # PureWindowsPath splits at both kinds of separator, and the run may come from another system.
    base_names = (PureWindowsPath(source["name"] or source["path"]).name for source in sources if source)
    return list(dict.fromkeys(base_names))
