"""Three field stations on the grid of `SampleWorkspace`, which the tests of the readers store in many formats."""

from rasters import UTM_CRS, compute_cell_centres, reproject_xy
from samples import get_targets_by_cell

from exactforest.engine.settings.statuses import Status

STATION_CELLS = [(1, 2), (5, 17), (12, 3)]
STATION_CLASSES = ["Grès", "Löß", "Grès"]
STATION_TARGETS = dict(zip(STATION_CELLS, STATION_CLASSES, strict=True))
STATION_XY = compute_cell_centres(STATION_CELLS) + 0.25
STATION_DEGREES = reproject_xy(STATION_XY, UTM_CRS, "EPSG:4326")


def format_stations(header="x,y,class", row_template="{x},{y},{label}", format_number="{:.2f}".format):
    """Return the stations as a text table: `header`, then one line per station."""
    rows = [
        row_template.format(x=format_number(x), y=format_number(y), label=label)
        for (x, y), label in zip(STATION_XY, STATION_CLASSES, strict=True)
    ]
    return "\n".join([header, *rows]) + "\n"


def assert_stations_load(workspace, text):
    """Assert that the text table `text` yields exactly the stations, in the CRS of the predictors."""
    inputs = workspace.load_inputs(workspace.write_text(text))
    assert get_targets_by_cell(inputs.training_set) == STATION_TARGETS
    assert inputs.status_counts == {Status.BINDING: 3}
    assert "taken to be in the predictors' CRS" in workspace.log.text
