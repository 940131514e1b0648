"""The outputs of one algorithm are valid inputs of the next: update, polygons, disagreement and next stops."""

import pytest
from field_area import SyntheticSurvey
from qgis.core import QgsRasterLayer, QgsVectorLayer
from qgis_layers import open_empty_project, run_algorithm
from samples import read_features, write_sample_csv


@pytest.fixture(scope="module")
def results_by_algorithm(qgis_app, qgis_processing, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("chain")
    survey = SyntheticSurvey(output_directory)
    initial_run_directory, _ = survey.predict("initial", slice(15), trees=16)
    samples = write_sample_csv(output_directory / "all.csv", survey.xy[:150], {"class": survey.sample_labels[:150]})
    with open_empty_project():
        update = run_algorithm(
            "predict",
            PREDICTORS=[survey.raster.path],
            SAMPLES=samples.path,
            CLASS_FIELD="class",
            PREVIOUS=str(initial_run_directory),
            RUN=str(output_directory / "updated"),
        )
        polygons = run_algorithm("polygons", RUN=str(initial_run_directory), OUTPUT="TEMPORARY_OUTPUT")
        disagreement = run_algorithm(
            "disagreement", RUN=update["RUN"], OLD_MAP=polygons["OUTPUT"], OLD_FIELD="class", OUTPUT="TEMPORARY_OUTPUT"
        )
        gpx_path = output_directory / "stops.gpx"
        stops = run_algorithm(
            "next-stops", RUN=update["RUN"], COUNT=5, ACCESS=disagreement["OUTPUT"], OUTPUT=str(gpx_path)
        )
    assert stops["OUTPUT"] == str(gpx_path)
    return {"predict": update, "polygons": polygons, "disagreement": disagreement, "next-stops": stops}


def test_predict_update_writes_change_raster(results_by_algorithm):
    assert QgsRasterLayer(results_by_algorithm["predict"]["CHANGE_RASTER"]).isValid()


def test_polygons_writes_contacts(results_by_algorithm):
    assert QgsVectorLayer(results_by_algorithm["polygons"]["CONTACTS"]).featureCount() > 0


def test_disagreement_with_polygons_output_is_styled(results_by_algorithm):
    layer = QgsVectorLayer(results_by_algorithm["disagreement"]["OUTPUT"])
    assert layer.renderer().categories()[1].label() == "Differs from the old map"


def test_next_stops_within_disagreement_writes_waypoints(results_by_algorithm):
    waypoints = read_features(results_by_algorithm["next-stops"]["OUTPUT"], "waypoints")
    assert [waypoint["name"] for waypoint in waypoints] == ["1", "2", "3", "4", "5"]
