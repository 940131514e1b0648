"""Save a QGIS project with the dock, and record its expected results and those of the sheets.

It must be run with release 2.0.0, after generate_runs.py: see README.md. It uses that release's desktop test driver,
which imports this module again inside QGIS and iterates over its generator functions.
"""

import os
import shutil
import sys
from pathlib import Path

from qgis.core import QgsCoordinateReferenceSystem, QgsGeometry, QgsProject, QgsRasterLayer, QgsVectorLayer

import exactforest.engine

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from released_project import NEXT_RUN_PATH, PROJECT_FILE_NAME, SHEET_RUN_NAMES, copy_project, read_dock_run, read_sheet
from released_runs import GRANITE, STORED_DIRECTORY, copy_run, format_rectangle, format_vertices, save_expected_results

# Runs record absolute paths, so the project is saved here and then archived.
BUILD_DIRECTORY = Path("/data/exactforest-fixtures")


def add_input_layers(input_directory):
    """Return {layer name: layer id}."""
    layers = [QgsRasterLayer(str(input_directory / f"{name}.tif"), name) for name in ("geophysics", "dem", "landform")]
    for name in ("old-map", "outcrops", "contacts", "exclusions", "faults", "soils"):
        layers.append(QgsVectorLayer(str(input_directory / f"{name}.geojson"), name))
    for name in ("stations", "bedding"):
        uri = f"{(input_directory / name).as_uri()}.csv?xField=x&yField=y&crs=EPSG:32633&detectTypes=yes"
        layers.append(QgsVectorLayer(uri, name, "delimitedtext"))
    return {layer.name(): layer.id() for layer in QgsProject.instance().addMapLayers(layers)}


def fill_form(form, layer_ids, input_directory):
    form.predictors.choose(
        {
            layer_ids["geophysics"]: [[2], []],
            layer_ids["dem"]: [[1], [], [1, "terrain"]],
            layer_ids["landform"]: [[1], [1]],
            layer_ids["soils"]: [[1], [1], "soil"],
            layer_ids["faults"]: [[1], [], ""],
        }
    )
    form.samples.choose(layer_ids["stations"], "unit")
    form.classes.open(input_directory / "class-table.csv")
    form.choose(
        {
            "MORE_SAMPLES": [layer_ids["outcrops"]],
            "MORE_FIELDS": ["unit"],
            "OLD_MAP": layer_ids["old-map"],
            "OLD_FIELD": "unit",
            "CONTACTS": [layer_ids["contacts"]],
            "LEFT_FIELD": "left_class",
            "RIGHT_FIELD": "right_class",
            "EXCLUSIONS": [layer_ids["exclusions"]],
            "EXCLUSION_FIELD": "unit",
            "FAULTS": [layer_ids["faults"]],
            "BEDDING": [layer_ids["bedding"]],
            "DIP_FIELD": "dip",
            "DIP_DIRECTION_FIELD": "dip_direction",
            "ELEVATION": f"{layer_ids['dem']}@1",
            "MASK": str(input_directory / "mask.geojson"),
            "ROLE_FIELD": "role",
            "OLD_MAP_TRUST": 0.3,
            "BEDDING_NORTH": 1,
            "SEED": 9,
            "TREES": 8,
            "THREADS": 1,
            "RUNNER_UP": True,
            "REPORT": False,
            "folder": str(input_directory.parent / "runs"),
        }
    )


def add_stroke(dock, table_name, wkt, **attributes):
    geometry = QgsGeometry.fromWkt(wkt)
    layer = dock.refine.strokes.layers()[table_name, geometry.constGet().geometryType()]
    dock.refine.strokes.add(layer, geometry, attributes, table_name)


def save_project():
    """Make a run, draw each kind of stroke, update the run, derive its polygons and paint once more."""
    from dock_steps import checked, click, open_dock, settled

    project = QgsProject.instance()
    project.setFileName(str(Path.cwd() / PROJECT_FILE_NAME))
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:32633"))
    dock = yield from open_dock()
    fill_form(dock.form, add_input_layers(Path.cwd() / "inputs"), Path.cwd() / "inputs")
    yield checked(dock)
    click(dock.run_button)
    yield from settled(dock)

    dock.refine.tools.buttons["strokes"].click()
    add_stroke(dock, "strokes", f"POINT ({format_vertices((5.5, 6.5))})", **{"class": "Shale"})
    add_stroke(dock, "exclusions", format_rectangle(43.2, 3.2, 48.8, 11.8), **{"class": "Shale"})
    contact = f"LINESTRING ({format_vertices((36.2, 46.3), (37.7, 57.6))})"
    add_stroke(dock, "contacts", contact, left_class="Sandstone", right_class="Shale")
    add_stroke(dock, "faults", f"LINESTRING ({format_vertices((2.3, 12.4), (24.6, 16.1))})")
    add_stroke(dock, "bedding", f"POINT ({format_vertices((28.5, 8.5))})", dip=60.0, dip_direction=120.0, overturned=0)
    yield from settled(dock)
    click(dock.run_button)
    yield from settled(dock)

    click(dock.hand_over["polygons"])
    yield lambda: project.mapLayersByName("Geological map")
    add_stroke(dock, "strokes", format_rectangle(16.2, 27.2, 24.8, 36.8), **{"class": GRANITE})
    yield from settled(dock)
    assert project.write()


def open_project():
    from dock_steps import checked, open_dock, settled
    from qgis.utils import iface

    dock = yield from open_dock()
    assert iface.addProject(str(Path.cwd() / PROJECT_FILE_NAME))
    yield checked(dock)
    yield from settled(dock)
    return dock


def update_run():
    dock = yield from open_project()
    dock.run_button.click()
    yield lambda: (NEXT_RUN_PATH / "run.json").exists() and dock.run_button.isEnabled()


def save_map():
    dock = yield from open_project()
    dock.hand_over["save"].click()
    yield lambda: (NEXT_RUN_PATH / "run.json").exists() and dock.run_button.isEnabled()


def make_sheet():
    from qgis import processing

    processing.run("exactforest:sheet", {"RUN": str(Path.cwd()), "OUTPUT": str(Path.cwd() / "sheet.pdf")})
    yield lambda: True


def write_fixtures(desktop):
    module_name = Path(__file__).stem
    project_directory = BUILD_DIRECTORY / "project"
    shutil.copytree(STORED_DIRECTORY / "format-2" / "inputs", project_directory / "inputs")
    desktop.play(module_name, "save_project", project_directory)
    desktop.close()
    shutil.rmtree(project_directory / "inputs")
    shutil.make_archive(STORED_DIRECTORY / "format-2" / "project", "zip", project_directory)
    shutil.rmtree(project_directory)

    results = {}
    for step_name in ("update_run", "save_map"):
        project_directory = BUILD_DIRECTORY / step_name
        copy_project(project_directory)
        desktop.play(module_name, step_name, project_directory)
        results[step_name] = read_dock_run(project_directory / NEXT_RUN_PATH)
    for run_name in SHEET_RUN_NAMES:
        run_directory = copy_run(run_name, BUILD_DIRECTORY / run_name)
        desktop.play(module_name, "make_sheet", run_directory)
        results[f"sheet_{run_name}"] = read_sheet(run_directory)
    save_expected_results("project", results)


def main():
    if exactforest.engine.VERSION != "2.0.0":
        raise SystemExit(f"This script requires release 2.0.0 (commit 72d4fb3), got {exactforest.engine.VERSION}.")
    sys.path.insert(0, str(Path(exactforest.__file__).resolve().parent / "tests" / "support"))
    from profiles import Desktop

    BUILD_DIRECTORY.mkdir(parents=True)
    try:
        (BUILD_DIRECTORY / "tmp").mkdir()
        os.environ["TMPDIR"] = str(BUILD_DIRECTORY / "tmp")
        os.environ["PYTHONPATH"] += os.pathsep + str(STORED_DIRECTORY)
        with Desktop(BUILD_DIRECTORY / "profile") as desktop:
            write_fixtures(desktop)
    finally:
        shutil.rmtree(BUILD_DIRECTORY)


if __name__ == "__main__":
    main()
