"""Run directories that hold given realisations, for the steps that read nothing else."""

import json

import numpy as np
from rasters import GRID_ORIGIN, UTM_CRS, get_crs_wkt, write_raster

CLASS_NAMES = ("Granite", "=Gneiss <&>", "砂岩")


def write_realisation_run(directory, realisations, cutoffs=(), cell_size=10.0, origin=GRID_ORIGIN, crs=UTM_CRS):
    """Write a run with `realisations` (realisation_count, row_count, column_count): uint8 codes or float32 values."""
    directory.mkdir()
    is_classification = realisations.dtype == np.uint8
    write_raster(directory / "realisations.tif", realisations, cell_size=cell_size, origin=origin, crs=crs)
    rows = [f"{code},{name},#808080" for code, name in enumerate(CLASS_NAMES, start=1)]
    (directory / "classes.csv").write_text("\n".join(["code,class,colour", *rows]), encoding="utf-8")
    west, north = origin
    areas = dict.fromkeys(["probable_m2", "expected_m2", "p10_m2", "p50_m2", "p90_m2"], 0.0)
    record = {
        "format": 2,
        "task": "predict" if is_classification else "predict-values",
        "inputs": {"predictors": [], "fingerprint": ""},
        "settings": {} if is_classification else {"value_field": "thickness_m"},
        "grid": {
            "transform": [west, cell_size, 0, north, 0, -cell_size],
            "shape": realisations.shape[1:],
            "crs": get_crs_wkt(crs),
        },
        "rasters": {name: f"{name}.tif" for name in ("realisations", "prediction" if is_classification else "mean")},
        "versions": {},
        "estimated_accuracy": None,
        "exceedance": [{"cutoff": cutoff} | areas for cutoff in cutoffs],
    }
    (directory / "run.json").write_text(json.dumps(record))
    return directory
