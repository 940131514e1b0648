"""The meaning of logged labels: cover, bedrock, a unit that is sought, or no log at all."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence

from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.drilling import DrillHolesSettings
from ..labels import get_label_key, sort_naturally
from .log import HoleLog

_MAX_MAP_SYMBOL_LENGTH = 3
# Whole labels, as fuzzy keys, that cannot name a rock.
_UNLOGGED_PATTERN = re.compile(
    r"(core|sample)(loss|lost|missing)|(lost|lossof|missing)(core|sample)|(not|un)(logged|recovered|sampled|cored)"
    r"|no(core|sample)?(recovery|returns?)|no(core|samples?|log|records?|data|info|information|description)"
    r"|(eoh|endof(bore)?hole|endof(boring|log)|bottomofhole|totaldepth)(at)?\d*(m|ft)?"
    r"|sinrecuperación|sinmuestra|findel?(sondeo|sondaje|pozo)|终孔|无岩[心芯]"
)
# Labels that may not name a rock. They change no result: they only stop the run.
_DOUBTFUL_PATTERN = re.compile(
    r"(?i).*\b(loss|lost|recovery|missing|unknown|void|cavity|casing|pre-?collar|eoh|refusal|abandoned)\b.*"
    r"|(no|not|end)\b.*|(?-i:CL|LC|NC|NCR|NL|NR|NS|NSR|TD)"
)


def is_unlogged_label(text: str) -> bool:
    """Return whether `text` is a conventional entry for core loss, an unlogged interval or the end of a hole."""
    return _UNLOGGED_PATTERN.fullmatch(get_fuzzy_key(text)) is not None


def find_unlogged_labels(labels: set[str], settings: DrillHolesSettings, feedback: Feedback) -> set[str]:
    """Return the `labels` that are in `settings.unlogged`, and the conventional ones that no other option names."""
    unit_keys = set(map(get_label_key, (*settings.cover, *settings.units)))
    unlogged_labels = {label for label in labels if is_unlogged_label(label) and get_label_key(label) not in unit_keys}
    if settings.unlogged:
        unlogged_labels |= _match_user_names(labels, settings.unlogged, feedback)
    if unlogged_labels:
        feedback.info(tr("Taken for unlogged ground: {units}.").format(units=_format_units(unlogged_labels)))
    return unlogged_labels


def resolve_target_units(logged_units: set[str], settings: DrillHolesSettings, feedback: Feedback) -> set[str]:
    """Return the `logged_units` that match `settings.units`, or those that do not match `settings.cover`."""
    matched_units = _match_user_names(logged_units, settings.cover or settings.units, feedback)
    if settings.units:
        return matched_units
    bedrock_units = logged_units - matched_units
    feedback.info(tr("Taken for bedrock: {units}.").format(units=_format_units(bedrock_units)))
    return bedrock_units


def check_bedrock_units(logs: Iterable[HoleLog], bedrock_units: Container[str], log_field: str) -> None:
    """Raise `UserError` if the first of `bedrock_units` in one of `logs` may be no rock.

    That is so if its label suggests it, if it has no thickness in any hole, or if it lies directly on cover and is the
    deepest unit of no hole.
    """
    first_units = set()
    thick_units = set()
    deepest_units = set()
    units_on_cover = set()
    for log in logs:
        units = [str(interval.value) for interval in log.valid_intervals]
        log_thick_units = [str(interval.value) for interval in log.valid_intervals if interval.length > 0]
        thick_units.update(log_thick_units)
        deepest_units.update(log_thick_units[-1:])
        first_unit = next((unit for unit in units if unit in bedrock_units), None)
        if first_unit is not None:
            first_units.add(first_unit)
            next_unit = next((unit for unit in units[units.index(first_unit) :] if unit != first_unit), first_unit)
            if next_unit not in bedrock_units:
                units_on_cover.add(first_unit)

    doubtful_units = set(filter(_DOUBTFUL_PATTERN.fullmatch, first_units))
    doubtful_units |= (first_units - thick_units) | (units_on_cover - deepest_units)
    if doubtful_units:
        message = tr(
            "In “{field}”, these would be the top of bedrock, but may be cover, core loss or the end of a hole: "
            "{names}. Name them under “Cover units” or “Unlogged entries”, or set “Top of bedrock”."
        )
        raise UserError(message.format(field=log_field, names=_format_units(doubtful_units)))


def get_fuzzy_key(name: str) -> str:
    """Return `name` without case, punctuation or whitespace."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def _match_user_names(logged_units: set[str], user_names: Sequence[str], feedback: Feedback) -> set[str]:
    """Return the `logged_units` that match `user_names`. Raise `UserError` if none does, or one seems misspelt."""
    user_name_by_key = {get_label_key(name): name for name in user_names}
    matched_units = {unit for unit in logged_units if get_label_key(unit) in user_name_by_key}
    unmatched_units = logged_units - matched_units

    missing_keys = user_name_by_key.keys() - set(map(get_label_key, matched_units))
    if missing_keys:
        missing_names = [user_name_by_key[key] for key in sorted(missing_keys)]
        message = tr("No interval is logged as {names}. The units are: {units}.")
        message = message.format(names=format_list(missing_names), units=_format_units(logged_units))
        is_misspelt = not set(map(get_fuzzy_key, missing_names)).isdisjoint(map(get_fuzzy_key, unmatched_units))
        if is_misspelt or not matched_units:
            raise UserError(message)
        feedback.warn(message)

    # Short names that differ only in case or punctuation are distinct map symbols. Longer ones are typing errors,
    # which would turn cover into bedrock.
    fuzzy_keys = {key for key in map(get_fuzzy_key, matched_units) if len(key) > _MAX_MAP_SYMBOL_LENGTH}
    similar_units = sorted(unit for unit in unmatched_units if get_fuzzy_key(unit) in fuzzy_keys)
    if similar_units:
        message = tr("Spelt almost like units that you named: {names}. Name them too, or rename them.")
        raise UserError(message.format(names=format_list([f"“{unit}”" for unit in similar_units])))
    return matched_units


def _format_units(units: set[str]) -> str:
    return format_list(sort_naturally(units), MAX_LISTED_NAMES)
