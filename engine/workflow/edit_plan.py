"""The strokes of a class map, and their preparation from the run's inputs. A run and the live editor share it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

import numpy as np

from ..core.arrays import BoolArray, FloatArray
from ..core.samples import SampleTable
from ..editing.compiler import CompiledEdits, EditCompiler, build_polygon_mask
from ..editing.context import EditContext
from ..editing.edited_map import Lock
from ..editing.evidence import EvidenceIndex, list_input_strokes
from ..editing.rasters import StoredMap
from ..editing.shapes import parse_geometry
from ..editing.storage import is_stroke_layer, normalise_wkt, read_run_strokes, read_strokes
from ..editing.stroke import ADDED_STATION, OPTION_NAMES_BY_KIND, STATION_KINDS, WITHDRAWN_STATION, Stroke
from ..io.grid import Grid
from ..observations.class_table import read_class_table
from ..observations.evidence.features import FeatureReader
from ..observations.observation_table import POLYGON
from ..runs.directory import RunDirectory
from ..runs.samples import read_model_samples
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.evidence import EVIDENCE_METHODS
from ..settings.inheritance import EDITS_DROP_NAME
from ..settings.predict import PredictSettings
from ..settings.sources import VectorSource
from ..settings.statuses import Status
from .inputs import ModelInputs
from .locking import EarlierMap, list_exclusion_conflicts, open_earlier_map, withhold_samples
from .sample_matching import encode_cell_and_class

_DEFAULT_RADIUS_IN_SPACINGS = 0.25


@dataclass(frozen=True)
class PreparedEdits:
    """All that applies strokes to the unedited map of one run."""

    plan: "EditPlan"
    settings: PredictSettings
    inputs: ModelInputs  # Without the samples that locked ground overrules.
    context: EditContext
    drawn_strokes: list[Stroke]
    input_strokes: dict[Stroke, int]  # As `list_input_strokes` returns them.
    earlier_map: EarlierMap | None
    earlier_lock_keys: frozenset[tuple[str, str, str]]  # Of the locks that keep `earlier_map`.
    evidence_index: EvidenceIndex

    def is_in_inputs(self, stroke: Stroke) -> bool:
        """Return whether an input layer has the same feature, so that the map already follows `stroke`."""
        with suppress(UserError):
            return self.evidence_index.contains(stroke, parse_geometry(stroke.wkt))
        return False

    def compile(
        self,
        unedited_map: StoredMap,
        drawn_strokes: Sequence[Stroke],
        inactive_strokes: Collection[Stroke],
        feedback: Feedback,
        earlier_result: CompiledEdits | None = None,
    ) -> CompiledEdits:
        """Compile the input strokes, followed by `drawn_strokes`. See `EditCompiler.compile`."""
        lock_sources = dict.fromkeys(self.earlier_lock_keys, self.earlier_map.read_tile) if self.earlier_map else {}
        compiler = EditCompiler(unedited_map, self.context, lock_sources)
        return compiler.compile([*self.input_strokes, *drawn_strokes], set(inactive_strokes), feedback, earlier_result)


@dataclass(frozen=True)
class EditPlan:
    """Where a run's drawn strokes come from."""

    previous_run: RunDirectory | None = None
    stroke_layers: tuple[VectorSource, ...] = ()  # Their strokes follow those that are inherited.
    strokes: tuple[Stroke, ...] | None = None  # The complete list, in place of the layers and of `previous_run`'s.
    keeps_unedited_map: bool = False  # True in the live editor, where only the strokes differ from `previous_run`.
    is_bedrock: bool = False  # Strokes of the units of cover then have no class, as expected.

    @classmethod
    def extract(cls, settings: PredictSettings, previous_run: RunDirectory | None) -> tuple[Self, PredictSettings]:
        """Return the plan, and `settings` without the layers of drawn strokes, which are not evidence for the model."""
        values = settings.to_flat_dict()
        layers = [
            source for name in OPTION_NAMES_BY_KIND.values() for source in values[name] if is_stroke_layer(source)
        ]
        if layers:
            for name in OPTION_NAMES_BY_KIND.values():
                values[name] = tuple(source for source in values[name] if source not in layers)
            options = settings.get_options()
            is_orphan = {name: bool(option.layer) and not values[option.layer] for name, option in options.items()}
            settings = PredictSettings.from_flat_dict({name: values[name] for name in values if not is_orphan[name]})
        if settings.locked and previous_run is None:
            message = tr("“{option}” needs a layer under “{layer}”. Choose one, or leave the option unset.")
            raise UserError(message.format(option=tr("Locked ground"), layer=tr("Previous run")))
        return cls(previous_run, tuple(layers)), settings

    def list_strokes(self, settings: PredictSettings, crs: str) -> list[Stroke]:
        """Return the drawn strokes in order. One that is given again keeps its position, with its new attributes."""
        if self.strokes is not None:
            return list(self.strokes)
        inherited_strokes = []
        if self.previous_run and EDITS_DROP_NAME not in settings.drop:
            inherited_strokes = [
                stroke
                for stroke in read_run_strokes(self.previous_run, crs)
                if OPTION_NAMES_BY_KIND.get(stroke.kind) not in settings.drop
            ]
        if inherited_strokes and settings.method not in EVIDENCE_METHODS:
            message = tr("The method {method} cannot keep the earlier run's edits. Enter edits under “Drop”.")
            raise UserError(message.format(method=settings.method))
        strokes: dict[tuple[str, ...], Stroke] = {}
        for stroke in (*inherited_strokes, *read_strokes(self.stroke_layers, crs)):
            key = (stroke.id, stroke.kind, normalise_wkt(stroke.wkt))
            strokes[key] = replace(stroke, wkt=strokes.get(key, stroke).wkt)
        return list(strokes.values())

    @contextmanager
    def prepare(self, inputs: ModelInputs, feedback: Feedback) -> Iterator[PreparedEdits | None]:
        """Yield None if the run has no edits. The result can read temporary files, which last until the block ends."""
        settings = cast(PredictSettings, inputs.settings)
        grid = inputs.predictors.map_area.grid
        strokes = self.list_strokes(settings, grid.crs)
        if settings.locked:
            reader = FeatureReader(grid, settings.observations, feedback)
            feature_set = reader.read(settings.locked, (), POLYGON).filter_by_extent(grid)
            inputs.evidence_log.feature_sets["locked"] = feature_set.assign_remaining_status(Status.USED)
        input_strokes = list_input_strokes(inputs.evidence_log)
        if not self.keeps_unedited_map:
            strokes = [stroke for stroke in strokes if not self._is_superseded(stroke, inputs)]
            if not (strokes or input_strokes):
                yield None
                return

        earlier_locks = [stroke for stroke in input_strokes if stroke.kind == "lock"]
        if self.previous_run:
            earlier_locks += [
                stroke for stroke in read_run_strokes(self.previous_run, grid.crs) if stroke.kind == "lock"
            ]
        lock_keys = frozenset(stroke.key for stroke in earlier_locks)
        active_locks = [stroke for stroke in (*input_strokes, *strokes) if stroke.key in lock_keys]
        with ExitStack() as stack:
            earlier_map = None
            if self.previous_run and (active_locks or self.keeps_unedited_map):
                earlier_map = stack.enter_context(open_earlier_map(self.previous_run, grid, inputs.legend.names))
                inputs = self._withhold_evidence(inputs, earlier_map, active_locks, strokes, feedback)
            context = EditContext(
                inputs.training_set, inputs.predictors, _read_grouping(settings), self._get_default_radius(inputs)
            )
            evidence_index = EvidenceIndex(inputs.evidence_log, grid)
            yield PreparedEdits(
                self, settings, inputs, context, strokes, input_strokes, earlier_map, lock_keys, evidence_index
            )

    def _get_default_radius(self, inputs: ModelInputs) -> float:
        """The first edited run fixes it, so that strokes stay as they were drawn when samples are added."""
        edits = self.previous_run.metadata.edits if self.previous_run else None
        if edits and edits.default_radius_m is not None:
            return edits.default_radius_m
        return _DEFAULT_RADIUS_IN_SPACINGS * inputs.training_set.training_samples.sample_spacing_m

    def _is_superseded(self, stroke: Stroke, inputs: ModelInputs) -> bool:
        """Return whether `stroke` stands for a change of a station, in a cell whose samples have since changed."""
        if stroke.kind not in STATION_KINDS:
            return False
        xy = _locate_station(stroke)
        class_name = _find_sampled_class(inputs.training_set, inputs.legend.names, inputs.predictors.grid, xy)
        if class_name == (stroke.name if stroke.kind == ADDED_STATION else ""):
            return True
        if (run := self.previous_run) is None:
            return False
        return class_name != _find_sampled_class(self._previous_samples, run.legend.names, run.model_grid, xy)

    @cached_property
    def _previous_samples(self) -> SampleTable:
        return read_model_samples(self.previous_run)  # type: ignore[arg-type]

    def _withhold_evidence(
        self,
        inputs: ModelInputs,
        earlier_map: EarlierMap,
        lock_strokes: Sequence[Stroke],
        strokes: Sequence[Stroke],
        feedback: Feedback,
    ) -> ModelInputs:
        """Remove the hard data that contradicts `lock_strokes`, or that the unedited map to be kept has not had."""
        samples = inputs.training_set
        model_grid = inputs.predictors.grid
        locks = []
        for stroke in lock_strokes:
            with suppress(UserError):  # An invalid stroke is reported when it is compiled.
                locks.append(Lock(build_polygon_mask([parse_geometry(stroke.wkt)]), earlier_map.read_tile))

        is_withheld: BoolArray
        if self.keeps_unedited_map:
            previous = self._previous_samples
            keys, previous_keys = [
                encode_cell_and_class(rows.cells, rows.target, model_grid, len(samples.class_names))
                for rows in (samples, previous)
            ]
            is_withheld = ~np.isin(keys, previous_keys)
        else:
            locked_classes = earlier_map.sample_classes(samples.cells - inputs.predictors.map_area.window.origin, locks)
            withdrawn_xy = [_locate_station(stroke) for stroke in strokes if stroke.kind == WITHDRAWN_STATION]
            withdrawn_indices = model_grid.ravel_cells(model_grid.to_cells(np.array(withdrawn_xy)))
            is_withdrawn = np.isin(model_grid.ravel_cells(samples.cells), withdrawn_indices)
            is_withheld = (locked_classes >= 0) & (locked_classes != samples.target) & ~is_withdrawn
        inputs = withhold_samples(inputs, is_withheld & samples.is_hard_data, earlier_map, feedback)
        return list_exclusion_conflicts(inputs, earlier_map, locks) if locks else inputs


def _read_grouping(settings: PredictSettings) -> dict[str, str]:
    path = settings.target.class_table
    entries = read_class_table(path, encoding=settings.observations.table_format.encoding) if path else []
    return {entry.name: entry.unit for entry in entries if entry.unit}


def _locate_station(stroke: Stroke) -> FloatArray:
    west, _, south, _ = parse_geometry(stroke.wkt).GetEnvelope()
    return np.array([west, south])


def _find_sampled_class(samples: SampleTable, class_names: Sequence[str], grid: Grid, xy: FloatArray) -> str:
    """Return the class of the field sample in the cell of the point `xy` (2,), or "" if it has none."""
    is_match = samples.is_field_sample & (samples.cells == grid.to_cells(xy)).all(axis=1)
    return class_names[samples.target[is_match][0]] if is_match.any() else ""
