"""Conversion of a Processing parameter value of each option type."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from qgis.core import NULL, Qgis, QgsProcessingFeedback, QgsProcessingUtils, QgsProperty
from qgis_layers import STATION_LABELS, create_project_context
from rasters import UTM_CRS
from samples import read_features

from exactforest.engine.settings.options import OptionType, Settings, declare_option
from exactforest.engine.settings.sources import Extent, RasterSource, VectorSource
from exactforest.engine.tasks import TASKS, Task
from exactforest.processing_provider.algorithm import TaskAlgorithm


@pytest.fixture
def convert_parameters(project, monkeypatch):
    """A function that runs a task whose only option is VALUE, and returns the value that the task receives.

    A vector source is replaced by its labels, because its file is deleted after the run.
    """

    def run_recording_task(option_type, parameters):
        choices = ("x", "y", "z") if option_type in (OptionType.CHOICE, OptionType.CHOICES) else ()
        received_values = []

        @dataclass(frozen=True, kw_only=True)
        class SingleOptionSettings(Settings):
            value: object = declare_option("Value", "Help.", None, kind=option_type, choices=choices)

        class RecordingTask(Task):
            def run(self, options, feedback):
                settings = SingleOptionSettings.from_flat_dict(options)
                value = settings.value
                if option_type is OptionType.VECTORS and value:
                    (value,) = value
                if isinstance(value, VectorSource):
                    value = [feature["rock"] for feature in read_features(value.path)]
                received_values.append(value)
                return settings

        task = RecordingTask(name="record", label="", help="", settings_class=SingleOptionSettings, job_module="")
        monkeypatch.setitem(TASKS, task.name, task)
        _, is_success = TaskAlgorithm(task).create().run(parameters, create_project_context(), QgsProcessingFeedback())
        assert is_success
        (received_value,) = received_values
        return received_value

    return run_recording_task


def make_conversion_case(option_type, area, path):
    """Return a parameter value of `option_type` and the option value that it must be converted to."""
    raster, stations = area
    raster_source = RasterSource(raster.source(), "survey")
    crs_wkt = raster.crs().toWkt(Qgis.CrsWktVariant.Preferred)
    cases = {
        OptionType.TEXT: ("a; b", "a; b"),
        OptionType.TEXTS: (" a, b ;c;", ("a, b", "c")),
        OptionType.INTEGER: (0, 0),
        OptionType.NUMBER: (QgsProperty.fromExpression("1 / 4"), 0.25),
        OptionType.NUMBERS: ("1.5, -2;3e2 4", (1.5, -2, 300, 4)),
        OptionType.FLAG: (False, False),
        OptionType.CHOICE: (0, "x"),
        OptionType.CHOICES: ([0, 2], ("x", "z")),
        OptionType.RASTER: (raster.id(), raster_source),
        OptionType.RASTERS: ([raster, raster.source()], (raster_source, raster_source)),
        OptionType.VECTOR: (stations.id(), STATION_LABELS),
        OptionType.VECTORS: ([stations], STATION_LABELS),
        OptionType.FIELD: ("rock", "rock"),
        OptionType.FIELDS: (["a", "b"], ("a", "b")),
        OptionType.EXTENT: (f"1,3,2,4 [{UTM_CRS}]", Extent(1, 2, 3, 4, crs_wkt)),
        OptionType.CRS: (UTM_CRS, crs_wkt),
    }
    return cases.get(option_type, (str(path), path))  # All other option types are paths.


@pytest.mark.parametrize("option_type", OptionType)
def test_parameter_value_is_converted(convert_parameters, area, tmp_path, option_type):
    parameter_value, expected = make_conversion_case(option_type, area, tmp_path / "file.ext")
    assert convert_parameters(option_type, {"VALUE": parameter_value}) == expected


@pytest.mark.parametrize("parameters", [pytest.param({}, id="omitted"), pytest.param({"VALUE": NULL}, id="null")])
@pytest.mark.parametrize("option_type", OptionType)
def test_unset_parameter_keeps_default(convert_parameters, option_type, parameters):
    assert convert_parameters(option_type, parameters) is None


@pytest.mark.parametrize("option_type", [OptionType.VECTOR, OptionType.VECTORS])
def test_vector_snapshot_is_deleted_after_run(convert_parameters, area, option_type):
    convert_parameters(option_type, {"VALUE": area.stations.id()})
    assert not list(Path(QgsProcessingUtils.tempFolder()).rglob("features.gpkg"))
