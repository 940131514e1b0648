"""Loading of the evidence that names classes: a prior map, contacts, edits, exclusions, the column and drill logs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.constraints import Origin
from ...core.evidence import PriorMap
from ...core.samples import MAX_CLASSES, Legend
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.evidence import ClassEvidenceInputs
from ...settings.sources import VectorSource
from ...settings.statuses import Status
from ..gridding import GriddedObservations
from ..label_encoding import LabelEncoding
from ..labels import find_label_indices, sort_naturally
from ..observation_set import PENDING
from ..observation_table import LINE, POLYGON
from ..target_checks import check_no_fault_labels
from .class_attributes import collect_class_descriptions, parse_domain_restrictions
from .column import build_stratigraphic_column
from .drill_intervals import build_drill_intervals, read_drill_intervals
from .edit_samples import add_edit_samples, build_edit_assignments, evaluate_edit_assignments
from .exclusions import build_exclusion_mask, build_exclusion_zones, evaluate_exclusions
from .features import FeatureReader, FeatureSet
from .label_matching import LabelMatcher
from .log import EvidenceLog
from .prior_map import add_prior_map_predictor, find_covered_polygons, select_prior_map_classes


@dataclass(frozen=True)
class ClassEvidenceLoader:
    """Adds evidence to gridded observations, and records the status of its features in `evidence_log`.

    Call `read_layers` first. Each `add_*` method returns a copy of its `gridded` argument with more evidence.
    """

    inputs: ClassEvidenceInputs
    label_encoding: LabelEncoding
    evidence_log: EvidenceLog
    feedback: Feedback

    def read_layers(self, reader: FeatureReader, class_field: str, legend: Legend) -> None:
        """Read the evidence layers into `evidence_log`, with their classes spelt as in `legend`."""
        inputs = self.inputs
        feature_sets = self.evidence_log.feature_sets
        known_units = list(dict.fromkeys([*legend.names, *self.label_encoding.units]))
        matcher = LabelMatcher(self.label_encoding, known_units, self.feedback)

        def read_units(sources: Sequence[VectorSource], user_field: str, geometry_type: int | None) -> FeatureSet:
            fields = [user_field] if user_field else [class_field, "class"]
            feature_set = reader.read(sources, fields, geometry_type).filter_by_extent(reader.grid)
            return matcher.assign_units(feature_set, {"class": feature_set.get_texts(fields)})

        if inputs.contacts:
            feature_sets["contacts"] = self._read_contacts(reader, matcher)
        if inputs.old_map:
            feature_sets["old_map"] = read_units([inputs.old_map], inputs.old_field, geometry_type=POLYGON)
        if inputs.strokes:
            feature_sets["strokes"] = read_units(inputs.strokes, user_field="", geometry_type=None)
        if inputs.exclusions:
            feature_sets["exclusions"] = read_units(inputs.exclusions, inputs.exclusion_field, geometry_type=None)
        if inputs.drill_intervals:
            feature_sets["drill_intervals"] = read_drill_intervals(inputs.drill_intervals, reader, matcher)
        if edits := feature_sets.get("strokes"):
            check_no_fault_labels(edits.observations, np.where(edits.is_pending, edits.columns["class"], ""))
        if prior_map_features := self._extract_prior_map_from_samples():
            feature_sets["old_map"] = prior_map_features
        if inputs.old_map_trust is not None and "old_map" not in feature_sets:
            message = tr("“{option}” needs a layer under “{layer}”. Choose one, or leave the option unset.")
            raise UserError(message.format(option=tr("Weight of the old map"), layer=tr("Old map")))

    def add_prior_map(self, gridded: GriddedObservations, thread_count: int | None) -> GriddedObservations:
        """Append the prior map to the predictors, and those of its units that become classes to the legend."""
        feature_set = self.evidence_log.feature_sets.get("old_map")
        if feature_set is None:
            return gridded
        predictors, unit_names = add_prior_map_predictor(
            feature_set, gridded.observation_set.predictors, thread_count, self.feedback
        )
        prior_map = PriorMap(
            predictor_index=len(predictors.names) - 1, unit_names=unit_names, weight=self.inputs.old_map_trust
        )
        training_set = gridded.training_set
        training_set = replace(
            training_set,
            features=predictors.append_prior_map_codes(training_set.features, training_set.cells),
            predictor_grid=predictors.predictor_grid,
            evidence=replace(training_set.evidence, prior_map=prior_map),
        )
        is_covered = find_covered_polygons(feature_set, predictors.prior_map, unit_names)
        feature_set = feature_set.assign_status(is_covered, Status.OVERRULED)
        self.evidence_log.feature_sets["old_map"] = feature_set.assign_remaining_status(Status.USED)
        self.evidence_log.prior_map_hash = predictors.prior_map.fingerprint

        sampled_classes = {training_set.class_names[index] for index in np.unique(training_set.target)}
        prior_map_classes = select_prior_map_classes(
            feature_set, predictors, unit_names, self.label_encoding.class_table, sampled_classes
        )
        new_classes = prior_map_classes - set(training_set.class_names)
        if new_classes:
            message = tr("Units of the old map that no sample has, and that join the legend: {names}.")
            self.feedback.info(message.format(names=_format_names(new_classes)))
        if predictor_only_units := set(unit_names) - new_classes - set(training_set.class_names):
            message = tr(
                "Units of the old map that serve only as predictors: {names}. A class table can match them, or list "
                "them to be mapped."
            )
            self.feedback.info(message.format(names=_format_names(predictor_only_units)))

        observation_set = replace(gridded.observation_set, predictors=predictors)
        gridded = replace(gridded, observation_set=observation_set, training_set=training_set)
        return self._append_classes(gridded, new_classes)

    def add_contacts(self, gridded: GriddedObservations) -> GriddedObservations:
        """Add the cells of the contacts as hard data."""
        if "contacts" not in self.evidence_log.feature_sets:
            return gridded
        return self._add_digitised_samples(gridded, "contacts", Origin.CONTACT)

    def add_strokes(self, gridded: GriddedObservations, *, are_samples: bool) -> GriddedObservations:
        """Append the classes of the painted units to the legend. If `are_samples`, add their cells as hard data."""
        feature_set = self.evidence_log.feature_sets.get("strokes")
        if feature_set is None:
            return gridded
        if are_samples:
            return self._add_digitised_samples(gridded, "strokes", Origin.EDIT)
        self.evidence_log.feature_sets["strokes"] = feature_set.assign_remaining_status(Status.USED)
        new_classes = set(feature_set.columns["class"][feature_set.is_pending]) - set(gridded.legend.names)
        self._warn_about_unsampled_classes(feature_set, new_classes)
        return self._append_classes(gridded, new_classes)

    def add_column(
        self, gridded: GriddedObservations, previous_rows: Sequence[Mapping[str, str]], is_column_used: bool
    ) -> GriddedObservations:
        """Record the class descriptions. If `is_column_used`, add the stratigraphic column and the drill intervals.

        `previous_rows` are the rows of the previous run's classes.csv.
        """
        training_set = gridded.training_set
        class_names = training_set.class_names
        class_table = self.label_encoding.class_table
        self.evidence_log.class_descriptions = collect_class_descriptions(class_table, class_names, previous_rows)
        if not is_column_used:
            return gridded
        logs = self.evidence_log.feature_sets.get("drill_intervals")
        drilled_units = set() if logs is None else set(logs.columns["class"][logs.is_pending])
        column = build_stratigraphic_column(class_table, class_names, drilled_units, previous_rows, self.feedback)
        drill_intervals = None
        if logs is not None:
            if column is None:
                message = tr("“{option}” needs a column. In the class table, number the units under “order”.")
                raise UserError(message.format(option=tr("Drill intervals")))
            unordered_units = np.array(column.unit_names)[np.isnan(column.ranks)]
            logs = logs.assign_status(np.isin(logs.columns["class"], unordered_units), Status.IGNORED)
            logs, drill_intervals = build_drill_intervals(
                logs, column.unit_names, gridded.observation_set.predictors.grid
            )
            self.evidence_log.feature_sets["drill_intervals"] = logs
        evidence = replace(training_set.evidence, column=column, drill_intervals=drill_intervals)
        return replace(gridded, training_set=replace(training_set, evidence=evidence))

    def add_exclusions(self, gridded: GriddedObservations) -> GriddedObservations:
        """Add the exclusion layers and the class table's domain restrictions. Call it once the hard data is final."""
        training_set = gridded.training_set
        class_names = training_set.class_names
        predictors = gridded.observation_set.predictors
        restrictions = parse_domain_restrictions(
            self.label_encoding.class_table, class_names, training_set.predictor_grid, self.feedback
        )
        self.evidence_log.domain_restrictions = restrictions
        feature_set = self.evidence_log.feature_sets.get("exclusions")
        if feature_set is None and not restrictions:
            return gridded

        zones = {}
        if feature_set is not None:
            is_unknown_class = ~np.isin(feature_set.columns["class"], class_names)
            feature_set = feature_set.assign_status(is_unknown_class, Status.UNKNOWN_CLASS)
            zones = build_exclusion_zones(feature_set, class_names, predictors.grid, self.feedback)
        exclusion_mask = build_exclusion_mask(
            list(zones.values()), restrictions, training_set, predictors.grid, predictors.read_cells
        )
        feature_set, conflicts = evaluate_exclusions(
            feature_set, zones, exclusion_mask, training_set, predictors.read_cells
        )
        self.evidence_log.conflicts += conflicts
        if feature_set is not None:
            self.evidence_log.feature_sets["exclusions"] = feature_set
        evidence = replace(training_set.evidence, exclusions=exclusion_mask if zones or restrictions else None)
        return replace(gridded, training_set=replace(training_set, evidence=evidence))

    def _read_contacts(self, reader: FeatureReader, matcher: LabelMatcher) -> FeatureSet:
        left_field = self.inputs.left_field or "left_class"
        right_field = self.inputs.right_field or "right_class"
        contacts = reader.read(self.inputs.contacts, [left_field, right_field], LINE).filter_by_extent(reader.grid)
        texts = {
            "left_class": contacts.get_texts([left_field], "left_class"),
            "right_class": contacts.get_texts([right_field], "right_class"),
        }
        return matcher.assign_units(contacts, texts)

    def _extract_prior_map_from_samples(self) -> FeatureSet | None:
        """Return the polygons of the sample layers that were detected to be a prior map, if there are any."""
        observation_set = self.label_encoding.observation_set
        indices = np.flatnonzero(observation_set.status == Status.PRIOR_MAP)
        if not len(indices):
            return None
        return FeatureSet(
            observations=observation_set.observations.select(indices),
            status=np.full(len(indices), PENDING, object),
            columns={"class": self.label_encoding.observation_units[indices]},
        )

    def _add_digitised_samples(
        self, gridded: GriddedObservations, evidence_name: str, origin: Origin
    ) -> GriddedObservations:
        predictors = gridded.observation_set.predictors
        feature_set = self.evidence_log.feature_sets[evidence_name]
        existing_classes = gridded.legend.names
        feature_units = {unit for column in feature_set.columns.values() for unit in column[feature_set.is_pending]}
        candidate_classes = (*existing_classes, *sort_naturally(feature_units - {"", *existing_classes}))

        assignments = build_edit_assignments(feature_set, origin, candidate_classes, predictors.grid, self.feedback)
        training_set = replace(gridded.training_set, class_names=candidate_classes)
        training_set = add_edit_samples(training_set, assignments, predictors.read_cells)
        feature_set, conflicts = evaluate_edit_assignments(evidence_name, feature_set, assignments, training_set)
        self.evidence_log.feature_sets[evidence_name] = feature_set
        self.evidence_log.conflicts.append(conflicts)

        # A candidate becomes a class only if it has won a cell.
        new_classes = {candidate_classes[index] for index in np.unique(training_set.target)} - set(existing_classes)
        self._warn_about_unsampled_classes(feature_set, new_classes)
        gridded = self._append_classes(gridded, new_classes)
        class_names = gridded.legend.names
        target = find_label_indices(candidate_classes, class_names)[training_set.target]
        return gridded.with_training_set(replace(training_set, class_names=class_names, target=target))

    def _warn_about_unsampled_classes(self, feature_set: FeatureSet, new_classes: set[str]) -> None:
        if new_classes:
            message = tr("No sample has these classes of {layer}, which are mapped all the same: {names}.")
            layers = format_list(feature_set.observations.layer_names)
            self.feedback.warn(message.format(layer=layers, names=_format_names(new_classes)))

    def _append_classes(self, gridded: GriddedObservations, new_classes: set[str]) -> GriddedObservations:
        """Append `new_classes` to the legend. The existing classes keep their codes."""
        class_count = len(gridded.legend.names) + len(new_classes)
        if class_count > MAX_CLASSES:
            message = tr(
                "With the evidence the map has {count} classes, and the limit is {limit}. Check its class fields."
            )
            raise UserError(message.format(count=class_count, limit=MAX_CLASSES))

        label_encoding = self.label_encoding
        table_colours = {
            entry.unit or entry.name: entry.colour for entry in reversed(label_encoding.class_table) if entry.colour
        }
        new_colours = {name: colour for name, colour in table_colours.items() if name in new_classes}
        label_encoding = replace(
            label_encoding,
            units=list(dict.fromkeys([*label_encoding.units, *sort_naturally(new_classes)])),
            colours=new_colours | label_encoding.colours,
        )
        legend = label_encoding.build_legend(new_classes, gridded.legend)
        return replace(gridded, legend=legend, training_set=replace(gridded.training_set, class_names=legend.names))


def _format_names(names: set[str]) -> str:
    return format_list(sort_naturally(names), MAX_LISTED_NAMES)
