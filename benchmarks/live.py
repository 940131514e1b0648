"""The latency from a stroke to the updated map, relative to a whole run of a plain 100-tree forest on Lapland.

    ./run python benchmarks/live.py SHARED WORK [--strokes N] [--cpu]

SHARED and WORK are as for speed.py. The strokes are seeded, cycle through the stroke types, and accumulate. The view is
a screen of 1,920 × 1,080 pixels. It shows the whole map, and for Lapland × 10 also single cells around the stroke.
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from common import create_parser, format_numbers, print_header, print_row
from scipy.ndimage import binary_erosion
from speed_cases import LAPLAND, LAPLAND_X10

from exactforest import api

SCREEN_SHAPE = np.array([1080, 1920])
STROKE_TYPES = ("click", "line", "area", "contact", "fault", "exclude", "bedding")
LINE_SEGMENT_COUNT = 10
LINE_SEGMENT_LENGTH_M = 1000
TURN_STD_RADIANS = 0.3
POLYGON_VERTEX_COUNT = 12
POLYGON_RADIUS_M = 2000


def format_vertices(vertices):
    return ", ".join(f"{x} {y}" for x, y in vertices)


def to_unit_vectors(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


def generate_line_wkt(start_xy, generator):
    """Return a correlated random walk from `start_xy`."""
    initial_heading = generator.uniform(0, 2 * np.pi)
    headings = initial_heading + generator.normal(0, TURN_STD_RADIANS, LINE_SEGMENT_COUNT).cumsum()
    vertices = start_xy + LINE_SEGMENT_LENGTH_M * to_unit_vectors(headings).cumsum(axis=0)
    return f"LINESTRING({format_vertices([start_xy, *vertices])})"


def build_polygon_wkt(centre_xy):
    angles = np.arange(POLYGON_VERTEX_COUNT) * 2 * np.pi / POLYGON_VERTEX_COUNT
    vertices = centre_xy + POLYGON_RADIUS_M * to_unit_vectors(angles)
    return f"POLYGON(({format_vertices([*vertices, vertices[0]])}))"


def add_stroke(live_map, stroke_type, xy, generator):
    class_name, other_class_name = generator.choice(live_map.class_names, size=2, replace=False)
    point = f"POINT({format_vertices([xy])})"
    line = generate_line_wkt(xy, generator)
    polygon = build_polygon_wkt(xy)
    match stroke_type:
        case "click":
            live_map.paint(point, class_name)
        case "line":
            live_map.paint(line, class_name)
        case "area":
            live_map.paint(polygon, class_name)
        case "contact":
            live_map.contact(line, class_name, other_class_name)
        case "fault":
            live_map.fault(line)
        case "exclude":
            live_map.exclude(polygon, class_name)
        case "bedding":
            live_map.bedding(point, dip=generator.uniform(20, 90), dip_direction=generator.uniform(0, 360))


def compute_screen_window(centre_cell, grid_shape):
    """Return the window of at most `SCREEN_SHAPE` cells inside `grid_shape` that is best centred on `centre_cell`."""
    window_shape = np.minimum(SCREEN_SHAPE, grid_shape)
    first_cell = np.clip(centre_cell - window_shape // 2, 0, grid_shape - window_shape)
    return (*first_cell, *window_shape)


def time_strokes(run, view_name, stroke_count, clock):
    """Return the seconds to open `run`, and those of each stroke with its prediction and entropy, `(stroke_count,)`."""
    start_time = clock()
    live_map = run.live()
    open_seconds = clock() - start_time

    generator = np.random.default_rng(0)
    grid_shape = np.array(live_map.grid.shape)
    overview_level = max(0, int(np.ceil(np.log2((grid_shape / SCREEN_SHAPE).max()))))
    overview_stride = 2**overview_level
    interior_cells = np.argwhere(binary_erosion(live_map.prediction(stride=overview_stride))) * overview_stride

    stroke_seconds = []
    for stroke_index, cell in enumerate(generator.permutation(interior_cells)[:stroke_count]):
        window = None if view_name == "whole" else compute_screen_window(cell, grid_shape)
        stride = overview_stride if view_name == "whole" else 1
        stroke_type = STROKE_TYPES[stroke_index % len(STROKE_TYPES)]
        live_map.prediction(window, stride)  # Untimed, since the view is on screen before the user draws.
        start_time = clock()
        add_stroke(live_map, stroke_type, live_map.grid.get_cell_centres(cell)[0], generator)
        live_map.prediction(window, stride)
        live_map.entropy(window, stride)
        stroke_seconds.append(clock() - start_time)
    return open_seconds, np.array(stroke_seconds)


def time_plain_forest(shared_directory, inputs, output_directory):
    script_path = shared_directory / "tools" / "plain_forest.py"
    command = [sys.executable, script_path, inputs["predictors"], inputs["samples"], output_directory]
    start_time = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start_time


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--strokes", type=int, default=49)
    parser.add_argument("--cpu", action="store_true", help="measure CPU time instead of wall time, for a busy machine")
    arguments = parser.parse_args()
    shared_directory = arguments.shared.resolve()
    work_directory = arguments.work.resolve()
    clock = time.process_time if arguments.cpu else time.perf_counter
    small_inputs = LAPLAND.generate_inputs(shared_directory, work_directory)
    large_inputs = LAPLAND_X10.generate_inputs(shared_directory, work_directory)

    plain_forest_seconds = time_plain_forest(shared_directory, small_inputs, work_directory / "plain")
    print(f"The plain forest takes {plain_forest_seconds:.2f} s on Lapland.\n")
    print_header("Map", "Open (s)", "Median (s)", "Slowest (s)", "Median ÷ plain", *STROKE_TYPES)
    cases = [("Lapland", small_inputs, ["whole"]), ("Lapland × 10", large_inputs, ["whole", "close"])]
    type_count = len(STROKE_TYPES)
    for label, inputs, view_names in cases:
        run = api.predict(**inputs, out=work_directory / "live", overwrite=True)
        for view_name in view_names:
            open_seconds, stroke_seconds = time_strokes(run, view_name, arguments.strokes, clock)
            median_seconds = np.median(stroke_seconds)
            summary = [open_seconds, median_seconds, stroke_seconds.max(), median_seconds / plain_forest_seconds]
            type_medians = [np.median(stroke_seconds[type_index::type_count]) for type_index in range(type_count)]
            print_row(f"{label}, {view_name}", *format_numbers(summary + type_medians))


if __name__ == "__main__":
    main()
