"""Options for the predictors and the output grid, and of the `derive` task."""

from dataclasses import dataclass
from pathlib import Path

from ..runtime.messages import tr
from .execution import declare_overwrite_option, declare_threads_option
from .options import OptionType, Settings, declare_option
from .sources import Extent, RasterSource, VectorSource

# The options that list the predictors from which others are derived.
DERIVED_PREDICTOR_OPTIONS = ("terrain", "gradients", "ratios")
# All options that list predictors by name. The check for conflicts between them depends on this order.
PREDICTOR_LIST_OPTIONS = ("categorical", "continuous", "angles", *DERIVED_PREDICTOR_OPTIONS)


@dataclass(frozen=True, kw_only=True)
class PolygonInputs(Settings):
    """Polygon layers that are rasterised as predictors."""

    polygon_layers: tuple[VectorSource, ...] = declare_option(
        tr("Polygon predictors"),
        tr("Polygon layers, such as a soil map, each with a field that is a predictor."),
        default=(),
    )
    polygon_fields: tuple[str, ...] = declare_option(
        tr("Fields of the polygon predictors"),
        tr("One for each layer, in order. Text is categorical; so are numbers listed under “Categorical predictors”."),
        default=(),
        layer="polygon_layers",
    )


@dataclass(frozen=True, kw_only=True)
class RasterInputs(Settings):
    predictors: tuple[RasterSource, ...] = declare_option(
        tr("Predictors"), tr("Rasters in any format, grid and CRS. Every band is a predictor."), is_advanced=False
    )
    categorical: tuple[str, ...] = declare_option(
        tr("Categorical predictors"),
        tr("Predictors whose values are codes, such as land cover, by band description or else file name."),
        default=(),
        is_advanced=False,
    )
    reference_grid: RasterSource | None = declare_option(
        tr("Reference grid"),
        tr("A raster whose cells, extent and CRS the map takes. By default, the predictor with the median cell size."),
        default=None,
    )
    extent: Extent | None = declare_option(
        tr("Extent"), tr("The rectangle to map; by default, the area that the predictors share."), default=None
    )
    cell_size: float | None = declare_option(
        tr("Cell size"), tr("In the units of the map's CRS."), default=None, limits=(1e-9, 1e9)
    )
    mask: VectorSource | None = declare_option(
        tr("Mask"),
        tr(
            "Polygons to map within. Samples outside them are used too, except by validate, apply, prospectivity and "
            "exact-published."
        ),
        default=None,
    )
    fill_gaps: bool = declare_option(
        tr("Fill gaps"),
        tr("Map wherever any predictor has data, estimating the missing predictors from the others."),
        default=False,
    )
    keep_flat_edges: bool = declare_option(
        tr("Keep flat edges"),
        tr("Take a frame of zeros, and positive values such as 9999, for measurements and not for undeclared fill."),
        default=False,
    )
    continuous: tuple[str, ...] = declare_option(
        tr("Continuous predictors"),
        tr("Predictors that are measurements, although their files have a colour table or class names."),
        default=(),
    )
    angles: tuple[str, ...] = declare_option(
        tr("Angles"),
        tr("Predictors that are directions, such as aspect. Each is replaced by its sine and its cosine."),
        default=(),
    )
    polygons: PolygonInputs = PolygonInputs()
    distance_to: tuple[VectorSource, ...] = declare_option(
        tr("Distance to"),
        tr("Layers, such as faults. The metres to the nearest feature of each are a predictor."),
        default=(),
    )
    terrain: tuple[str, ...] = declare_option(
        tr("Terrain"),
        tr("Predictors that are elevations. Each adds slope, northness, eastness, curvature and relief."),
        default=(),
    )
    gradients: tuple[str, ...] = declare_option(
        tr("Gradients"),
        tr("Predictors that are magnetic or gravity fields. Each adds gradients, curvature and texture."),
        default=(),
    )
    ratios: tuple[str, ...] = declare_option(
        tr("Ratios"),
        tr("Predictors, or whole files, of radiometrics or imagery. Each pair adds its ratio."),
        default=(),
    )
    height_unit: str = declare_option(
        tr("Height unit"),
        tr("Of elevations whose file states none. By default metres, but a grid in feet needs this option."),
        default="stated",
        choices=("stated", "metres", "feet"),
    )


@dataclass(frozen=True, kw_only=True)
class DeriveSettings(Settings):
    EXCLUDED_GROUPS = (PolygonInputs,)

    rasters: RasterInputs
    threads: int | None = declare_threads_option()
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("Derived predictors"),
        tr("A GeoTIFF with one named band for each."),
        kind=OptionType.OUTPUT_RASTER,
        is_advanced=False,
    )
