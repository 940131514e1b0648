"""The layer that masks a prediction beyond the distance at which it was validated."""

import numpy as np
from qgis_layers import STATION_LABELS, run_algorithm
from rasters import compute_cell_centres
from samples import write_sample_csv

from exactforest.processing_provider.groups import add_run_group


def test_add_run_group_clustered_samples_show_translucent_mask(area, project, tmp_path):
    raster_layer, _ = area
    corner_cells = np.argwhere(np.ones((8, 8)))
    labels = np.array(STATION_LABELS)[corner_cells[:, 1] // 4]
    stations = write_sample_csv(tmp_path / "corner.csv", compute_cell_centres(corner_cells), {"rock": labels})
    results = run_algorithm(
        "predict", PREDICTORS=[raster_layer], SAMPLES=stations.path, CLASS_FIELD="rock", RUN=str(tmp_path / "run")
    )
    assert results.get("ESTIMATED_ACCURACY") is None

    visible_nodes = [node for node in add_run_group(project, "run", results).findLayers() if node.isVisible()]
    assert [node.layer().name() for node in visible_nodes] == ["Samples", "Extrapolation zone", "Prediction"]
    (mask_class,) = visible_nodes[1].layer().renderer().classes()
    assert 0 < mask_class.color.alpha() < 255
