"""A prediction from every kind of evidence at once, on a grid that spans three tiles."""

from typing import NamedTuple

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from osgeo import gdal
from rasters import read_raster, write_raster
from samples import write_vector

from exactforest import api
from exactforest.engine.results import ClassRun

SHAPE = (40, 560)
CLASS_NAMES = ("a", "b", "c")
NO_CLASS = -1
GRIDS = {
    "oblong_cells": ("EPSG:32633", (5e5, 30, 0, 6e6, 0, -12)),
    "degrees": ("EPSG:4326", (20, 0.001, 0, 61, 0, -0.001)),
}


class EvidenceRun(NamedTuple):
    run: ClassRun
    realisations: np.ndarray  # Class indices.
    hard_data: np.ndarray  # The class index of each cell that a sample or a contact fixes, and otherwise `NO_CLASS`.


def format_wkt(geometry_type, transform, *cells):
    """Return the WKT of a geometry whose vertices are the centres of `cells`, which may be fractional."""
    points = [gdal.ApplyGeoTransform(transform, column + 0.5, row + 0.5) for row, column in cells]
    coordinates = ",".join(f"{x} {y}" for x, y in points)
    return f"POLYGON(({coordinates}))" if geometry_type == "POLYGON" else f"{geometry_type}({coordinates})"


def format_box_wkt(transform, top, left, bottom, right):
    return format_wkt("POLYGON", transform, (top, left), (top, right), (bottom, right), (bottom, left), (top, left))


@pytest.fixture(
    scope="module",
    params=[pytest.param((grid_name, seed), id=f"{grid_name}-{seed}") for grid_name in GRIDS for seed in range(3)],
)
def evidence_run(request, tmp_path_factory):
    grid_name, seed = request.param
    crs, transform = GRIDS[grid_name]
    directory = tmp_path_factory.mktemp("all_evidence")
    rng = np.random.default_rng(seed)
    stack = make_random_fields(seed, 2, SHAPE)
    write_raster(directory / "predictors.tif", stack, transform=transform, crs=crs)

    cells = sample_random_cells(seed, stack, 60)
    target = np.arange(60) % 3
    contact_row = int(rng.integers(5, 35))
    left_class, right_class = rng.permutation(3)[:2]
    points = [format_wkt("POINT", transform, cell) for cell in cells]
    layers = {
        "samples": (points, {"class": [CLASS_NAMES[index] for index in target]}),
        "contacts": (
            [format_wkt("LINESTRING", transform, (contact_row + 0.5, 230), (contact_row + 0.5, 290))],
            {"left_class": [CLASS_NAMES[left_class]], "right_class": [CLASS_NAMES[right_class]]},
        ),
        "exclusions": (
            [
                format_box_wkt(transform, 2.5, 480.5, 30.5, 540.5),
                format_wkt("LINESTRING", transform, (20, 400), (20, 550)),
            ],
            {"class": ["a", "b"]},
        ),
        "faults": ([format_wkt("LINESTRING", transform, (0, 100), (39, 270))], {}),
        "bedding": (points[:9], {"dip": ["40"] * 9, "dip_direction": [str(rng.integers(360)) for _ in range(9)]}),
        "old_map": (
            [format_box_wkt(transform, 0, 0, 39, 250), format_box_wkt(transform, 0, 250, 39, 520)],
            {"class": ["c", "a"]},
        ),
    }
    layer_sources = {
        name: write_vector(directory / f"{name}.gpkg", geometries, columns, crs=crs)
        for name, (geometries, columns) in layers.items()
    }
    run = api.predict(
        predictors=directory / "predictors.tif",
        **layer_sources,
        class_field="class",
        old_field="class",
        trees=8,
        realisations=20,
        realisation_bands=True,
        out=directory / "run",
    )

    hard_data = np.full(SHAPE, NO_CLASS)
    hard_data[contact_row, 231:290] = left_class
    hard_data[contact_row + 1, 231:290] = right_class
    hard_data[*cells.T] = target
    return EvidenceRun(run, read_raster(run.realisations) - 1, hard_data)


def test_predict_all_evidence_has_sampled_classes(evidence_run):
    assert evidence_run.run.class_names == CLASS_NAMES


def test_predict_all_evidence_honours_samples_and_contact(evidence_run):
    _, realisations, hard_data = evidence_run
    assert (realisations == hard_data)[:, hard_data != NO_CLASS].all()


@pytest.mark.parametrize(
    ("class_index", "region"),
    [pytest.param(0, np.s_[:, 3:31, 481:541], id="polygon"), pytest.param(1, np.s_[:, 20, 400:551], id="line")],
)
def test_predict_all_evidence_honours_exclusion(evidence_run, class_index, region):
    _, realisations, hard_data = evidence_run
    is_violation = (realisations == class_index) & (hard_data != class_index)
    assert not is_violation[region].any()


def test_predict_all_evidence_has_no_seam_between_tiles(evidence_run):
    probabilities = read_raster(evidence_run.run.probabilities)
    column_differences = np.abs(np.diff(probabilities, axis=2)).mean(axis=(0, 1))
    assert column_differences[255] < 2 * column_differences[[252, 253, 254, 256, 257, 258]].max()
