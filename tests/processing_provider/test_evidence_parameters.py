"""Evidence from memory layers, which exist only in QGIS."""

import pytest
from qgis.core import QgsFeature, QgsGeometry, QgsVectorLayer
from qgis_layers import (
    STATION_COUNT,
    STATION_LABELS,
    STATION_XY,
    add_survey_layers,
    add_to_project,
    open_empty_project,
    run_algorithm,
)
from rasters import UTM_CRS


def add_memory_layer(geometry_type, wkt, **attributes):
    """Add a layer that has one feature with the geometry `wkt` and the string fields `attributes`."""
    field_definitions = "".join(f"&field={name}:string" for name in attributes)
    layer = QgsVectorLayer(f"{geometry_type}?crs={UTM_CRS}{field_definitions}", geometry_type, "memory")
    feature = QgsFeature(layer.fields())
    feature.setAttributes(list(attributes.values()))
    feature.setGeometry(QgsGeometry.fromWkt(wkt))
    layer.dataProvider().addFeatures([feature])
    return add_to_project(layer)


@pytest.fixture(scope="module")
def results(qgis_app, qgis_processing, tmp_path_factory):
    """The results of `predict` with every type of evidence. The exclusion and the strokes contradict a station."""
    output_directory = tmp_path_factory.mktemp("evidence")
    (x, y), (end_x, end_y) = STATION_XY[:2]
    station_label, other_label = STATION_LABELS[:2]
    point_wkt = f"POINT ({x} {y})"
    line_wkt = f"LINESTRING ({x} {y}, {end_x} {end_y})"
    with open_empty_project():
        area = add_survey_layers(output_directory)
        extent_wkt = QgsGeometry.fromRect(area.raster.extent()).asWkt()
        return run_algorithm(
            "predict",
            **area.parameters,
            RUN=str(output_directory / "run"),
            TREES=8,
            OLD_MAP=add_memory_layer("Polygon", extent_wkt, rock=station_label),
            CONTACTS=[add_memory_layer("LineString", line_wkt, left_class=station_label, right_class=other_label)],
            EXCLUSIONS=[add_memory_layer("Point", point_wkt, rock=station_label)],
            STROKES=[
                add_memory_layer("Point", point_wkt, rock=other_label),
                add_memory_layer("LineString", line_wkt, rock=other_label),
            ],
            FAULTS=[add_memory_layer("LineString", line_wkt, name="F")],
            BEDDING=[add_memory_layer("Point", point_wkt, dip="30", strike="10")],
        )


def test_predict_with_evidence_default_sublayer_is_stations(results):
    assert QgsVectorLayer(results["SAMPLE_STATUS"]).featureCount() == STATION_COUNT


@pytest.mark.parametrize(
    ("sublayer_name", "expected_count"),
    [("old_map", 1), ("contacts", 1), ("exclusions", 1), ("strokes", 2), ("faults", 1), ("bedding", 1)],
)
def test_predict_with_evidence_writes_styled_sublayer(results, sublayer_name, expected_count):
    layer = QgsVectorLayer(f"{results['SAMPLE_STATUS']}|layername={sublayer_name}")
    assert layer.featureCount() == expected_count
    assert layer.renderer().categories()


def test_predict_with_evidence_reports_conflicts(results):
    conflicts = QgsVectorLayer(results["CONFLICTS"])
    assert {feature["evidence"] for feature in conflicts.getFeatures()} >= {"exclusions", "strokes"}
