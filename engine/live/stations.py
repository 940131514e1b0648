"""The strokes that stand for the differences between the user's current stations and those of a run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ..editing.context import EditContext
from ..editing.stroke import ADDED_STATION, WITHDRAWN_STATION, Stroke
from ..io.vector.read import read_layer
from ..observations.labels import is_blank, normalise_label
from ..runs.directory import RunDirectory
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..settings.sources import VectorSource
from ..settings.statuses import Status

type Station = tuple[float, float, str]  # x and y in the map's CRS, and the label.
type LabelCounts = dict[int, Counter[str]]  # By flat cell index.


class StationComparer:
    def __init__(self, run_directory: RunDirectory, context: EditContext) -> None:
        self._run_directory = run_directory
        self._context = context

    def build_strokes(self, stations: Iterable[Station]) -> tuple[list[Stroke], dict[str, str]]:
        """Return strokes for the cells whose stations differ from the run's, and by id why some have none."""
        context = self._context
        grid = context.grid
        run_labels, units_by_label = self._run_stations
        labels = self._count_labels(list(stations))
        samples = context.predictors.map_area.crop_samples(context.training_set.to_sample_table())
        samples = samples.select_rows(samples.is_field_sample)
        sampled_classes = dict(zip(grid.ravel_cells(samples.cells).tolist(), samples.target.tolist(), strict=True))

        strokes = []
        problems = {}
        for flat_index in sorted(
            index for index in {*run_labels, *labels} if run_labels.get(index) != labels.get(index)
        ):
            ((x, y),) = grid.get_cell_centres(grid.unravel_indices(np.array([flat_index]))).tolist()
            stroke_id = f"{ADDED_STATION} {x:.10g} {y:.10g}"
            class_counts = Counter[int]()
            try:
                for label, count in labels.get(flat_index, {}).items():
                    if unit := units_by_label.get(label, label):
                        class_counts[context.find_class_index(unit)] += count
            except UserError as error:
                problems[stroke_id] = str(error)
                continue
            run_class = sampled_classes.get(flat_index)
            # In a tie, the run's class stays.
            new_class = min(
                class_counts, key=lambda index: (-class_counts[index], index != run_class, index), default=None
            )
            wkt = f"POINT({x!r} {y!r})"
            if run_class not in (None, new_class):
                strokes.append(Stroke(stroke_id, WITHDRAWN_STATION, wkt))
            if new_class is not None and new_class != run_class:
                strokes.append(Stroke(stroke_id, ADDED_STATION, wkt, context.class_names[new_class]))
        return strokes, problems

    @cached_property
    def _run_stations(self) -> tuple[LabelCounts, dict[str, str]]:
        """The labels of the run's points, and the class that each label binds, or "" if it binds none."""
        source = VectorSource(str(self._run_directory.samples_path), "samples")
        layer = read_layer(source, self._context.grid.crs, Feedback(), ("status", "kind", "class", "label"))
        labels, class_names, statuses = (layer.table.get_strings(field) for field in ("label", "class", "status"))
        is_certain = ~np.isin(statuses, (Status.ALTERNATIVES, Status.MEMBERSHIPS))
        is_binding = is_certain & ~np.isin(statuses, (Status.IGNORED, Status.TRAINING))
        binding_labels = set(map(normalise_label, labels[is_binding]))
        units_by_label = dict.fromkeys(map(normalise_label, labels[statuses == Status.ALTERNATIVES]), "") | {
            label: class_name if label in binding_labels else ""
            for label, class_name in zip(map(normalise_label, labels[is_certain]), class_names[is_certain], strict=True)
        }
        stations = [(x, y, label) for (x, y), label in zip(layer.xy.tolist(), labels, strict=True)]
        return self._count_labels(stations), units_by_label

    def _count_labels(self, stations: Sequence[Station]) -> LabelCounts:
        grid = self._context.grid
        cells = grid.to_cells(np.array([station[:2] for station in stations], float))
        label_counts = defaultdict[int, Counter[str]](Counter)
        for (_, _, label), flat_index, is_on_grid in zip(
            stations, grid.ravel_cells(cells).tolist(), grid.contains(cells), strict=True
        ):
            if is_on_grid and label is not None and not is_blank(str(label)):
                label_counts[flat_index][normalise_label(str(label))] += 1
        return dict(label_counts)


def insert_station_strokes(
    strokes: Sequence[Stroke], station_strokes: Sequence[Stroke], earlier_order: Sequence[Stroke]
) -> tuple[Stroke, ...]:
    """Return `strokes` with each of `station_strokes` as early as it can be without entering a lock that is older.

    `earlier_order` holds all strokes before this step. A station that it lacks is newer than every lock.
    """
    earlier_positions = {stroke: position for position, stroke in enumerate(earlier_order)}
    locks = [
        (index, earlier_positions.get(stroke, len(earlier_order)))
        for index, stroke in enumerate(strokes)
        if stroke.kind == "lock"
    ]
    sort_keys: dict[int, float] = dict(enumerate(range(len(strokes))))
    for index, station in enumerate(station_strokes, start=len(strokes)):
        station_position = earlier_positions.get(station, np.inf)
        sort_keys[index] = max((index for index, position in locks if position < station_position), default=-1) + 0.5
    all_strokes = (*strokes, *station_strokes)
    return tuple(all_strokes[index] for index in sorted(sort_keys, key=sort_keys.__getitem__))
