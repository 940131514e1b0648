"""The effect of misleading evidence on accuracy, and the time and memory that all types of evidence take together.

    ./run python benchmarks/evidence.py SHARED WORK [--timing]

SHARED contains `structural/`, `revision/`, `data/` and the scoring tools. `--timing` runs Hamersley enlarged 15 times.
"""

import json
from pathlib import Path

import numpy as np
from common import add_tools_to_path, create_parser, print_header, print_row
from osgeo import gdal, ogr
from timing import BenchmarkRunner

from exactforest import cli

gdal.UseExceptions()

ENLARGEMENT_PERCENT = 1500
CONTACT_COUNT = 10
EXCLUSION_COUNT = 10
BEDDING_COUNT = 20_000
FAULT_COUNT = 5000
LINE_OFFSET_STD_M = 500


def write_csv(path, header, rows):
    """Write `rows` with every value quoted, and return `path` as a command-line argument."""
    lines = [",".join(f'"{value}"' for value in row) for row in rows]
    path.write_text("\n".join([header, *lines]))
    return str(path)


def write_random_bedding(path, xy, generator):
    orientations = generator.uniform(low=0, high=(360, 90), size=xy.shape)
    return write_csv(path, "x,y,dip_direction,dip", np.column_stack([xy, orientations]))


def write_shuffled_column(path, source, generator):
    """Copy the class table `source`, whose columns are `name` and `order`, with its orders permuted."""
    rows = np.loadtxt(source, dtype=str, delimiter=",", skiprows=1)
    has_order = rows[:, 1] != ""
    rows[has_order, 1] = generator.permutation(rows[has_order, 1])
    return write_csv(path, "name,order", rows)


def write_relabelled_copy(path, source, label_mapping):
    """Copy the polygons of `source` to `path`, with `label_mapping` applied to the field `class`."""
    path.unlink(missing_ok=True)
    with gdal.VectorTranslate(str(path), source) as dataset:
        layer = dataset.GetLayer()
        for feature in list(layer):
            feature["class"] = label_mapping[feature["class"]]
            layer.SetFeature(feature)
    return str(path)


def write_true_polygons(path, area_directory, class_codes):
    """Polygonise the true map in `area_directory` to `path`. `class_codes` is {class name: raster code}."""
    polygon_dataset = gdal.GetDriverByName("MEM").Create("", xsize=0, ysize=0, bands=0)
    with gdal.Open(str(area_directory / "truth.tif")) as true_raster:
        layer = polygon_dataset.CreateLayer("units", true_raster.GetSpatialRef())
        layer.CreateField(ogr.FieldDefn("class"))
        band = true_raster.GetRasterBand(1)
        gdal.Polygonize(band, maskBand=band, outLayer=layer, iPixValField=0)
    return write_relabelled_copy(path, polygon_dataset, {str(code): name for name, code in class_codes.items()})


def measure_redrawn_fraction(case, evidence_arguments, run_directory):
    argv = ["predict", "--predictors", str(case.predictors), "--samples", str(case.folder / "train.csv")]
    argv += ["--class-field", "class", *evidence_arguments, "--out", str(run_directory), "--overwrite"]
    cli.main(argv)
    return json.loads((run_directory / "run.json").read_text())["revisions"]["redrawn_share"]


def benchmark_case(case, label, evidence_arguments, redrawn_fraction=None):
    import likeness

    scores = likeness.run(case, [*evidence_arguments, "--seed", "1"])
    redrawn_text = "" if redrawn_fraction is None else f"{redrawn_fraction:.2%}"
    print_row(case.folder.name, label, f"{scores['accuracy']:.3f}", f"{scores['brier']:.3f}", redrawn_text)


def benchmark_accuracy(shared_directory, work_directory):
    import likeness
    from cases import Case

    generator = np.random.default_rng(0)
    print_header("Case", "Evidence", "Accuracy", "Brier score", "Redrawn")
    for case_directory in sorted((shared_directory / "revision").iterdir()):
        case = Case(case_directory)
        area_directory = case.predictors.parent
        class_codes = likeness.legend(area_directory)
        benchmark_case(case, "Stations alone", [])

        permutation = dict(zip(class_codes, generator.permutation(list(class_codes)).tolist(), strict=True))
        prior_map_path = str(case_directory / "old_map.gpkg")
        shuffled_path = write_relabelled_copy(work_directory / "shuffled.gpkg", prior_map_path, permutation)
        benchmark_case(case, "Shuffled labels", ["--old-map", shuffled_path])

        true_map_path = write_true_polygons(work_directory / "true.gpkg", area_directory, class_codes)
        redrawn_fraction = measure_redrawn_fraction(case, ["--old-map", true_map_path], work_directory / "run")
        benchmark_case(case, "A perfect old map", ["--old-map", true_map_path], redrawn_fraction)

    for case_directory in sorted((shared_directory / "structural").iterdir()):
        case = Case(case_directory)
        xy = np.loadtxt(case.predictors.parent / "bedding.csv", delimiter=",", skiprows=1, usecols=(0, 1))
        bedding_path = write_random_bedding(work_directory / "dips.csv", xy, generator)
        benchmark_case(case, "Stations alone", [])
        benchmark_case(case, "Random dips", ["--bedding", bedding_path, "--elevation", "elevation"])

        arguments = likeness.evidence(case)
        index = arguments.index("--class-table")
        benchmark_case(case, "No column", arguments[:index] + arguments[index + 2 :])
        column_generator = np.random.default_rng(7)
        arguments[index + 1] = write_shuffled_column(
            work_directory / "column.csv", arguments[index + 1], column_generator
        )
        benchmark_case(case, "A shuffled column", arguments)


class GeometryGenerator:
    """Draws uniformly distributed geometries over the extent of the raster `dataset`."""

    def __init__(self, dataset, generator):
        west, cell_width, _, north, _, cell_height = dataset.GetGeoTransform()
        self.origin = np.array([west, north])
        self.extent = np.array([cell_width * dataset.RasterXSize, cell_height * dataset.RasterYSize])
        self.generator = generator

    def draw_points(self, point_count):
        return self.origin + self.extent * self.generator.random((point_count, 2))

    def draw_line_rows(self, line_count, *attributes):
        """Return `line_count` rows, each with the WKT of a line segment followed by `attributes`."""
        starts = self.draw_points(line_count)
        ends = starts + self.generator.normal(0, LINE_OFFSET_STD_M, starts.shape)
        return [
            (f"LINESTRING({start_x} {start_y}, {end_x} {end_y})", *attributes)
            for start_x, start_y, end_x, end_y in np.hstack([starts, ends])
        ]


def benchmark_speed(shared_directory, work_directory):
    import likeness

    runner = BenchmarkRunner(shared_directory, work_directory)
    runner.set_plugin_enabled(is_enabled=True)
    generator = np.random.default_rng(0)
    area_directory = shared_directory / "data/hamersley"
    raster_path = work_directory / "large.tif"
    translate_options = f"-outsize {ENLARGEMENT_PERCENT}% {ENLARGEMENT_PERCENT}% -r bilinear -co TILED=YES"
    with gdal.Translate(str(raster_path), str(area_directory / "predictors.tif"), options=translate_options) as dataset:
        geometry_generator = GeometryGenerator(dataset, generator)

    left_class, right_class, *_ = likeness.legend(area_directory)
    contact_rows = geometry_generator.draw_line_rows(CONTACT_COUNT, left_class, right_class)
    exclusion_rows = geometry_generator.draw_line_rows(EXCLUSION_COUNT, left_class)
    bedding_xy = geometry_generator.draw_points(BEDDING_COUNT)
    bedding_path = write_random_bedding(work_directory / "bedding.csv", bedding_xy, generator)
    fault_rows = geometry_generator.draw_line_rows(FAULT_COUNT, "fault")

    base_options = {
        "predictors": raster_path,
        "samples": shared_directory / "structural/hamersley/train.csv",
        "class_field": "class",
        "out": runner.output_directory / "run",
    }
    column_options = {"class_table": area_directory / "column.csv", "elevation": "elevation"}
    evidence_options = column_options | {
        "old_map": shared_directory / "revision/hamersley/old_map.gpkg",
        "contacts": write_csv(work_directory / "contacts.csv", "wkt,left_class,right_class", contact_rows),
        "exclusions": write_csv(work_directory / "exclusions.csv", "wkt,class", exclusion_rows),
    }
    real_structure = {"bedding": area_directory / "bedding.csv", "faults": area_directory / "faults.geojson"}
    random_structure = {
        "bedding": bedding_path,
        "faults": write_csv(work_directory / "faults.csv", "wkt,name", fault_rows),
    }
    variants = {
        "Stations alone": {},
        "A column, bedding and faults": column_options | real_structure,
        "All evidence": evidence_options | real_structure,
        f"With {BEDDING_COUNT:,} readings and {FAULT_COUNT:,} faults": evidence_options | random_structure,
    }
    print_header("Run", "Seconds", "Peak MiB")
    for label, extra_options in variants.items():
        print_measurement(label, runner.measure_command("predict", base_options | extra_options))

    run_directory = work_directory / "column"
    runner.measure_command("predict", base_options | column_options | real_structure | {"out": run_directory})
    line_wkt = "LINESTRING ({} {}, {} {})".format(*geometry_generator.draw_points(2).ravel())
    line_path = write_csv(work_directory / "line.csv", "wkt,name", [(line_wkt, "A")])
    section_options = {"run": run_directory, "line": line_path, "out": runner.output_directory / "section.gpkg"}
    print_measurement("A section", runner.measure_command("section", section_options))
    print_row("A section, in Processing", f"{runner.time_processing('section', section_options):.1f}", "")
    surface_options = {"run": run_directory, "surfaces": runner.output_directory / "surfaces.tif"}
    print_measurement("The surfaces of all contacts", runner.measure_command("section", surface_options))


def print_measurement(label, measurement):
    print_row(label, f"{measurement.seconds:.1f}", f"{measurement.peak_memory_mib:.0f}")


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--timing", action="store_true")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    add_tools_to_path(arguments.shared)

    run_benchmark = benchmark_speed if arguments.timing else benchmark_accuracy
    run_benchmark(arguments.shared, arguments.work)


if __name__ == "__main__":
    main()
