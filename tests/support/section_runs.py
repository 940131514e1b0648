"""Runs on the generated layered geology, and sections through them. Positions are fractional rows and columns."""

from functools import cache

import numpy as np
from layered_geology import CELL_SIZE_M, SHAPE, compute_ground_m, drape
from osgeo import ogr
from rasters import compute_cell_centres, write_raster
from samples import write_sample_csv, write_vector

from exactforest import api


def to_xy(positions):
    return compute_cell_centres(positions, cell_size=CELL_SIZE_M)


def format_line_wkt(positions):
    return "LINESTRING ({})".format(", ".join(f"{x} {y}" for x, y in to_xy(positions)))


def write_line(path, *lines):
    write_vector(path, [format_line_wkt(positions) for positions in lines], {"id": range(len(lines))})
    return path


def write_survey(directory, geology, seed=0, relabel=None, class_rows=(), survey=None):
    """Write the inputs of a run on `geology`, and return its options.

    `relabel` maps the stations' cells and names to other names, and `class_rows` are further rows of the class table.
    `survey` replaces the default survey of `geology`.
    """
    directory.mkdir(exist_ok=True)
    survey = survey or geology.survey(seed=seed)
    column = survey.evidence.column
    names = np.array(column.unit_names, object)[survey.target]
    rows = [f"{name},{index + 1},{column.series_names[index]}," for index, name in enumerate(column.unit_names)]
    (directory / "column.csv").write_text("\n".join(["name,order,series,cover", *rows, *class_rows]))
    south, east, up = survey.evidence.bedding.poles.T
    attitudes = {"dip": np.degrees(np.arccos(up)), "dip_direction": np.degrees(np.arctan2(east, -south)) % 360}
    labels = relabel(survey.cells, names) if relabel else names
    elevations_m = compute_ground_m(*np.indices(SHAPE)).astype(np.float32)
    options = {
        "predictors": write_raster(directory / "dem.tif", elevations_m, cell_size=CELL_SIZE_M),
        "samples": write_sample_csv(directory / "stations.csv", to_xy(survey.cells), {"unit": labels}),
        "bedding": write_sample_csv(directory / "dips.csv", to_xy(survey.evidence.bedding.positions), attitudes),
        "class_field": "unit",
        "class_table": directory / "column.csv",
        "elevation": "dem",
        "trees": 16,
        "threads": 1,
    }
    for fault in survey.evidence.faults:
        attributes = {
            "name": ["Main <fault>"],
            "dip": [float(fault.dip)],
            "dip_direction": [float(fault.dip_direction)],
        }
        options["faults"] = write_vector(directory / "faults.gpkg", [format_line_wkt(fault.vertices)], attributes)
    if (intervals := survey.evidence.drill_intervals) is not None:
        fields = {
            "hole": map(str, intervals.hole_indices),
            "unit": [column.unit_names[index] for index in intervals.class_indices],
            "down_hole_top": (-intervals.tops[:, 2]).tolist(),
            "top_elevation_m": intervals.tops[:, 2].tolist(),
            "base_elevation_m": intervals.bases[:, 2].tolist(),
            "status": ["sampled"] * len(intervals.tops),
        }
        lines = [format_line_wkt(ends[:, :2]) for ends in np.stack([intervals.tops, intervals.bases], axis=1)]
        options["drill_intervals"] = write_vector(directory / "intervals.gpkg", lines, fields)
    return options


@cache
def get_layered_run(base_directory, geology):
    """Return a run on `geology`, which is made once for each `base_directory`."""
    directory = base_directory / f"{geology.compute_height.__name__}-{geology.has_fault}-{geology.has_unconformity}"
    return api.predict(**write_survey(directory, geology), out=directory / "run")


def locate_distances(line, distances_m):
    vertex_distances_m = np.cumsum([0, *np.linalg.norm(np.diff(line, axis=0), axis=1)]) * CELL_SIZE_M
    return np.column_stack([np.interp(distances_m, vertex_distances_m, axis) for axis in np.transpose(line)])


def compute_line_length_m(line):
    return np.linalg.norm(np.diff(line, axis=0), axis=1).sum() * CELL_SIZE_M


def find_classes(features, distances_m, elevations_m):
    """Return the class of the polygon of `features` at each point, or "" if there is none."""
    polygons = [(feature["class"], feature["geometry"].CreatePreparedGeometry()) for feature in features]
    classes = []
    for distance_m, elevation_m in zip(distances_m, elevations_m, strict=True):
        point = ogr.CreateGeometryFromWkt(f"POINT ({distance_m} {elevation_m})")
        classes.append(next((name for name, polygon in polygons if polygon.Intersects(point)), ""))
    return np.array(classes)


def score_section(units, line, geology, max_depth_m=500, point_count=2000):
    """Return the fraction of the section, down to `max_depth_m`, in which `units` has the true unit."""
    rng = np.random.default_rng(0)
    distances_m = rng.uniform(0, compute_line_length_m(line), point_count)
    points = drape(locate_distances(line, distances_m))
    points[:, 2] -= rng.uniform(0, max_depth_m, point_count)
    expected = np.array(geology.build_column().unit_names)[geology.get_units(points)]
    return (find_classes(units, distances_m, points[:, 2]) == expected).mean()
