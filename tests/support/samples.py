"""Sample files for tests, written and read without the engine's I/O, and a workspace in which to load them."""

import csv

import numpy as np
from osgeo import gdal, ogr, osr
from rasters import GRID_ORIGIN, UTM_CRS, compute_cell_centres, write_raster

from exactforest.engine.observations.status_layers import write_sample_layers
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.execution import ExecutionOptions
from exactforest.engine.settings.predict import PredictSettings, PredictValuesSettings
from exactforest.engine.settings.sources import VectorSource
from exactforest.engine.workflow.inputs import load_inputs

_CELL_SIZE = 10
_DRIVER_BY_SUFFIX = {".gpkg": "GPKG", ".shp": "ESRI Shapefile", ".geojson": "GeoJSON", ".xlsx": "XLSX", ".ods": "ODS"}
_OGR_FIELD_TYPES = {str: ogr.OFTString, int: ogr.OFTInteger64, float: ogr.OFTReal, bool: ogr.OFTInteger}


def _to_python_scalars(values):
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def write_sample_csv(path, xy, columns):
    """Write a CSV file with the fields x, y and `columns`, and return it as a `VectorSource`."""
    x, y = np.reshape(xy, (-1, 2)).T.tolist()
    attribute_columns = [_to_python_scalars(values) for values in columns.values()]
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["x", "y", *columns])
        writer.writerows(zip(x, y, *attribute_columns, strict=True))
    return VectorSource(str(path))


def write_vector(path, geometries, columns, *, crs=UTM_CRS, layer_name="samples", creation_options=()):
    """Add a layer to `path`, in the format of its suffix, and return the file as a `VectorSource`.

    Each of `geometries` is an (x, y) pair, WKT or None.
    """
    columns = {name: _to_python_scalars(values) for name, values in columns.items()}
    with gdal.ExceptionMgr(), ogr.ExceptionMgr(), osr.ExceptionMgr():
        dataset = _open_or_create_dataset(path)
        layer = dataset.CreateLayer(layer_name, _create_spatial_reference(crs), options=list(creation_options))
        for name, values in columns.items():
            first_value = next((value for value in values if value is not None), "")
            layer.CreateField(ogr.FieldDefn(name, _OGR_FIELD_TYPES[type(first_value)]))
        layer.StartTransaction()
        for geometry, *values in zip(geometries, *columns.values(), strict=True):
            _add_feature(layer, geometry, values)
        layer.CommitTransaction()
        dataset.Close()
    return VectorSource(str(path))


def _open_or_create_dataset(path):
    if path.exists():
        return gdal.OpenEx(str(path), gdal.OF_UPDATE)
    driver = gdal.GetDriverByName(_DRIVER_BY_SUFFIX[path.suffix])
    return driver.Create(str(path), xsize=0, ysize=0, bands=0, eType=gdal.GDT_Unknown)


def _create_spatial_reference(crs):
    if not crs:
        return None
    spatial_reference = osr.SpatialReference()
    spatial_reference.SetFromUserInput(crs)
    spatial_reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return spatial_reference


def _add_feature(layer, geometry, values):
    feature = ogr.Feature(layer.GetLayerDefn())
    if geometry is not None:
        wkt = geometry if isinstance(geometry, str) else "POINT ({} {})".format(*geometry)
        feature.SetGeometry(ogr.CreateGeometryFromWkt(wkt))
    for field_index, value in enumerate(values):
        if value is not None:
            feature.SetField(field_index, value)
    layer.CreateFeature(feature)


def read_features(path, layer=0):
    """Return each feature of `layer` (a name or an index) as a dict of its fields and its "geometry"."""
    features = []
    with gdal.ExceptionMgr(), ogr.ExceptionMgr(), gdal.OpenEx(str(path)) as dataset:
        for feature in dataset.GetLayer(layer):
            geometry = feature.geometry()
            features.append(feature.items() | {"geometry": None if geometry is None else geometry.Clone()})
    return features


class RecordingFeedback(Feedback):
    """Appends every message to `text`, one per line."""

    def __init__(self):
        super().__init__()
        self.text = ""

    def say(self, text, warning):
        self.text += text + "\n"


class SampleWorkspace:
    """A directory with one predictor raster, by default a noisy eastward ramp on 10 m cells.

    `log` holds the messages of the latest call to `load_inputs`.
    """

    def __init__(self, directory, shape=(20, 20), values=None, **raster_options):
        self.directory = directory
        self.log = RecordingFeedback()
        self._file_count = 0
        if values is None:
            noise = np.random.default_rng(0).random(shape, dtype=np.float32)
            values = np.arange(shape[1], dtype=np.float32) + noise
        self.raster = write_raster(directory / "ramp.tif", values, **raster_options)

    def make_unique_path(self, suffix):
        self._file_count += 1
        return self.directory / f"layer{self._file_count}{suffix}"

    def write_text(self, text, encoding="utf-8"):
        """Write `text` to a new .csv file, without translating its line endings."""
        path = self.make_unique_path(".csv")
        path.write_bytes(text.encode(encoding))
        return VectorSource(str(path))

    def write_points(self, cells, classes, **columns):
        xy = compute_cell_centres(np.reshape(cells, (-1, 2)))
        return write_sample_csv(self.make_unique_path(".csv"), xy, {"class": classes, **columns})

    def write_geometries(self, geometries, classes, **columns):
        return write_vector(self.make_unique_path(".gpkg"), geometries, {"class": classes, **columns})

    def make_options(self, samples, **options):
        return {"predictors": (self.raster,), "samples": samples, "class_field": "class"} | options

    def load_inputs(self, samples, legend=None, **options):
        """Load the inputs of a classification or, if `options` has "value_field", of a regression."""
        self.log = RecordingFeedback()
        settings_class = PredictValuesSettings if "value_field" in options else PredictSettings
        settings = settings_class.from_flat_dict(self.make_options(samples, out=None, **options))
        return load_inputs(settings, ExecutionOptions(), self.log, legend)

    def load_targets(self, samples, **options):
        """Load `samples`, and return {(row, column): class name or value}."""
        return get_targets_by_cell(self.load_inputs(samples, **options).training_set)

    def export_features(self, inputs, layer=0, **columns):
        """Write the sample layers of `inputs` with the additional `columns`, and return the features of `layer`."""
        path = self.make_unique_path(".gpkg")
        write_sample_layers(path, inputs.gridded_observations, columns, Feedback())
        return read_features(path, layer)

    def export_statuses(self, inputs):
        """Return the status of each exported feature, ordered by input layer and feature id."""
        features = sorted(self.export_features(inputs), key=lambda feature: (feature["layer"], feature["source_id"]))
        return [feature["status"] for feature in features]


def get_targets_by_cell(training_set):
    """Return {(row, column): class name or value}."""
    targets = training_set.target.tolist()
    if training_set.class_names:
        targets = [training_set.class_names[class_index] for class_index in targets]
    return dict(zip(map(tuple, training_set.cells.tolist()), targets, strict=True))


def format_wkt_coordinates(*positions):
    """Format fractional (row, column) `positions` on the default grid as a WKT coordinate list."""
    west, north = GRID_ORIGIN
    return ", ".join(f"{west + _CELL_SIZE * column} {north - _CELL_SIZE * row}" for row, column in positions)


def make_box_wkt(top, left, bottom, right):
    """Return the WKT polygon between two rows and two columns of the default grid."""
    ring = format_wkt_coordinates((top, left), (top, right), (bottom, right), (bottom, left), (top, left))
    return f"POLYGON (({ring}))"
