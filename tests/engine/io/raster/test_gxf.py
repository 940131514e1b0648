"""The datum shift that a GXF grid states."""

import numpy as np
import pytest
from rasters import reproject_xy

from exactforest.engine.io.crs import WGS84, transform_points
from exactforest.engine.io.raster.file import RasterFile
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.settings.sources import RasterSource

GXF_TEMPLATE = """#POINTS
2
#ROWS
2
#XORIGIN
450010
#YORIGIN
4130010
#UNIT_LENGTH
m,1
#MAP_PROJECTION
"NAD27 / UTM zone 13N"
NAD27,6378206.4,0.08227185422,0
"Transverse Mercator",0,-105,0.9996,500000,0
#MAP_DATUM_TRANSFORM
{record}
#GRID
1 2
3 4
"""


def open_gxf(directory, record):
    path = directory / "mag.gxf"
    path.write_text(GXF_TEMPLATE.format(record=record), newline="\r\n")
    return RasterFile(RasterSource(str(path)))


@pytest.mark.parametrize(
    ("record", "parameters"),
    [
        pytest.param('"NAD27, mean (4)",-8,160,176,0,0,0,0', "-8,160,176", id="translation"),
        pytest.param('"Local",400,-125,\\\n542,0.15,0.25,0.84,-20', "400,-125,542,0.15,0.25,0.84,-20", id="continued"),
        pytest.param('"Local shift" -300 100 200', "-300,100,200", id="spaces"),
    ],
)
def test_gxf_stated_datum_shift_is_applied(tmp_path, record, parameters):
    degrees = np.array([[-105.56, 37.31]])
    expected = reproject_xy(degrees, WGS84, f"+proj=utm +zone=13 +ellps=clrk66 +towgs84={parameters}")
    actual = transform_points(degrees, WGS84, open_gxf(tmp_path, record).crs, "stations")
    assert actual == pytest.approx(np.asarray(expected), abs=0.1)


def test_gxf_malformed_datum_shift_raises(tmp_path):
    with pytest.raises(UserError, match=r"mag\.gxf.*datum shift"):
        open_gxf(tmp_path, '"Local",-8,160')
