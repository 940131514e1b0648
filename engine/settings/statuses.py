"""The status of each input feature. The values are stored in run directories and must not change."""

from enum import StrEnum

from ..runtime.messages import tr


class Status(StrEnum):
    """What became of a sample or of a feature of other evidence."""

    BINDING = "binding"
    TRAINING = "training"
    ALTERNATIVES = "alternatives"
    MEMBERSHIPS = "memberships"
    AVERAGED = "averaged"
    CENSORED = "censored"
    OVERRULED = "overruled"
    PARTLY_OVERRULED = "partly_overruled"
    LOCKED = "locked"
    PRIOR_MAP = "old_map"
    IGNORED = "ignored"
    NO_CLASS = "no_class"
    NO_VALUE = "no_value"
    NO_POSITION = "no_position"
    NODATA = "no_data"
    OUTSIDE = "outside"
    USED = "used"
    TREND = "trend"
    UNKNOWN_CLASS = "unknown_class"
    WRONG_GEOMETRY_TYPE = "wrong_shape"
    AMBIGUOUS = "unclear"


class HoleStatus(StrEnum):
    """Whether a drill hole gives a sample and, if not, why."""

    SAMPLED = "sampled"
    BELOW_GAP = "below_gap"
    LOWER_LIMIT = "lower_limit"
    IN_COVER = "in_cover"
    NOT_REACHED = "not_reached"
    GAP = "gap"
    OVERLAP = "overlap"
    BAD_DEPTHS = "bad_depths"
    TIE = "tie"
    COVER_BELOW = "cover_below"
    REPEATED_INTERVAL = "repeated_interval"
    BAD_SURVEY = "bad_survey"
    NO_ELEVATION = "no_elevation"
    NO_POSITION = "no_position"
    REPEATED_COLLAR = "repeated_collar"
    NO_LOG = "no_log"
    NO_COLLAR = "no_collar"


# Summaries and legends list the statuses in the order of these tables.
SAMPLE_STATUS_LABELS: dict[str, str] = {
    Status.BINDING: tr("Hard data"),
    Status.TRAINING: tr("Soft data"),
    Status.ALTERNATIVES: tr("One of several classes"),
    Status.MEMBERSHIPS: tr("Class proportions"),
    Status.AVERAGED: tr("Averaged with others in its cell"),
    Status.CENSORED: tr("Censored value"),
    Status.OVERRULED: tr("Overruled in its cell"),
    Status.PARTLY_OVERRULED: tr("Overruled in some cells"),
    Status.LOCKED: tr("Contradicts locked ground"),
    Status.PRIOR_MAP: tr("Part of the old map"),
    Status.IGNORED: tr("Ignored"),
    Status.NO_CLASS: tr("No class"),
    Status.NO_VALUE: tr("No value"),
    Status.NO_POSITION: tr("No position"),
    Status.NODATA: tr("No predictor data"),
    Status.OUTSIDE: tr("Outside the area"),
}
EVIDENCE_STATUS_LABELS: dict[str, str] = {
    Status.USED: tr("Used"),
    Status.TREND: tr("Used as a trend, without a dip"),
    **SAMPLE_STATUS_LABELS,
    Status.UNKNOWN_CLASS: tr("Not a class of the map"),
    Status.WRONG_GEOMETRY_TYPE: tr("Wrong kind of geometry"),
    Status.AMBIGUOUS: tr("Contradicts itself"),
}
HOLE_STATUS_LABELS: dict[str, str] = {
    HoleStatus.SAMPLED: tr("Sampled"),
    HoleStatus.BELOW_GAP: tr("Sampled below unlogged ground"),
    HoleStatus.LOWER_LIMIT: tr("Censored: a lower limit"),
    HoleStatus.IN_COVER: tr("Stops in cover"),
    HoleStatus.NOT_REACHED: tr("Does not reach that level"),
    HoleStatus.GAP: tr("Not logged where it matters"),
    HoleStatus.OVERLAP: tr("Overlapping intervals disagree"),
    HoleStatus.BAD_DEPTHS: tr("Reversed or missing depths"),
    HoleStatus.TIE: tr("No unit dominates"),
    HoleStatus.COVER_BELOW: tr("Cover below the first rock"),
    HoleStatus.REPEATED_INTERVAL: tr("Repeats another interval"),
    HoleStatus.BAD_SURVEY: tr("Unusable survey"),
    HoleStatus.NO_ELEVATION: tr("No collar elevation"),
    HoleStatus.NO_POSITION: tr("No position"),
    HoleStatus.REPEATED_COLLAR: tr("Repeated collars disagree"),
    HoleStatus.NO_LOG: tr("No intervals"),
    HoleStatus.NO_COLLAR: tr("No collar"),
}
