"""Conversion of an input raster's stored values into predictor values, on the raster's native grid."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.overview import compute_overview_stride, get_strided_cells
from ..core.windows import Window
from ..io.raster import nodata
from ..io.raster.bands import BandMetadata
from ..io.raster.block_cache import sample_cells
from ..io.raster.file import RasterFile
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.sources import RasterSource
from .directions import AngleComponent, AngleConvention
from .fill_policy import FillPolicy
from .source import FILL_SENTINEL, Predictor


class BandDecoder:
    """Applies the scale and offset of `band`, and replaces NoData with NaN and fill with `FILL_SENTINEL`."""

    def __init__(self, band: BandMetadata, source: RasterSource) -> None:
        self._band = band
        # The QGIS layer can disable the file's NoData value, which then counts as a measurement.
        is_nodata_disabled = band.number in source.own_nodata_off
        self._nodata = np.nan if is_nodata_disabled else band.nodata_float32
        self._disabled_nodata = band.nodata_float32 if is_nodata_disabled else np.nan
        self._nodata_ranges = [
            _to_float32_range(minimum, maximum) for number, minimum, maximum in source.nodata if number == band.number
        ]
        self._fill_values: list[float] = []
        self._outlying_values: list[float] = []
        self._zero_border: nodata.ZeroBorder | None = None

    def detect_fill(
        self, sample: FloatArray, extent: Window, stride: int, *, is_categorical: bool, keep_flat_edges: bool
    ) -> None:
        """Detect undeclared fill in `sample` (row_count, column_count), for later calls of `decode_in_place`.

        `sample` holds a stored value for each `stride` × `stride` block of `extent`, with NaN for NoData, and is
        overwritten. With `keep_flat_edges`, only negative values can be fill.
        """
        fill_values = nodata.find_sentinel_values(sample)
        if keep_flat_edges or self._band.is_thematic:  # In a thematic band, 9999 can be a class code.
            fill_values = [value for value in fill_values if value < 0]
        if not (keep_flat_edges or is_categorical):
            _replace_with_nan(sample, fill_values)
            self._outlying_values = nodata.find_outlying_fill_values(sample)
            _replace_with_nan(sample, self._outlying_values)
            fill_values += self._outlying_values
            if self._disabled_nodata != 0:
                self._zero_border = nodata.detect_zero_border(sample, extent, stride)
        self._fill_values = [value for value in fill_values if value != self._disabled_nodata]

    @property
    def has_ambiguous_fill(self) -> bool:
        """Whether 0, 255 or 999 is taken for fill. Unlike the other fill values, these are often measurements."""
        return bool(self._outlying_values) or self._zero_border is not None

    def contains_ambiguous_fill(self, values: FloatArray, cells: IntArray) -> bool:
        """Return whether any of the stored `values` (cell_count,) at `cells` (cell_count, 2) is such fill."""
        is_fill = np.isin(values, self._outlying_values)
        if self._zero_border is not None:
            is_fill |= self._zero_border.compute_fill_mask(values, cells[:, 0], cells[:, 1])
        return bool((is_fill & (values != self._nodata)).any())

    def keep_ambiguous_fill(self) -> None:
        self._fill_values = [value for value in self._fill_values if value not in self._outlying_values]
        self._outlying_values = []
        self._zero_border = None

    def decode_in_place(self, values: FloatArray, rows: IntArray, columns: IntArray) -> None:
        """Decode the stored float32 `values`. Their `rows` and `columns` in the file broadcast to them."""
        # The range shows that most tiles contain neither NoData nor fill, which saves a pass for each such value.
        minimum = float(np.fmin.reduce(values, axis=None, initial=np.inf))
        maximum = float(np.fmax.reduce(values, axis=None, initial=-np.inf))
        if minimum <= self._nodata <= maximum:
            values[values == self._nodata] = np.nan

        fill_masks = [values == value for value in self._fill_values if minimum <= value <= maximum]
        if max(-minimum, maximum) >= nodata.MIN_SENTINEL_MAGNITUDE:
            fill_masks.append(self._replace_huge_values(values))
        if self._zero_border is not None:
            fill_masks.append(self._zero_border.compute_fill_mask(values, rows, columns))

        if self._band.scale != 1 or self._band.offset != 0:
            values[...] = values.astype(float) * self._band.scale + self._band.offset
        # The layer's NoData ranges refer to the scaled values, which are those that QGIS displays.
        for range_minimum, range_maximum in self._nodata_ranges:
            values[(values >= range_minimum) & (values <= range_maximum)] = np.nan
        for is_fill in fill_masks:
            values[is_fill & ~np.isnan(values)] = FILL_SENTINEL

    def _replace_huge_values(self, values: FloatArray) -> BoolArray:
        """Replace the `values` that are too large to be measurements with NaN or infinity, and return their mask."""
        is_huge = np.abs(values) >= nodata.MIN_SENTINEL_MAGNITUDE
        if abs(self._nodata) >= nodata.MIN_SENTINEL_MAGNITUDE:
            values[is_huge] = np.nan  # Some formats round a huge NoData value, so the cells need not equal it.
        else:
            values[is_huge] = np.copysign(np.inf, values[is_huge])
        return is_huge


def _to_float32_range(minimum: float, maximum: float) -> FloatArray:
    """Return [`minimum`, `maximum`] as float32, with huge limits made infinite like the values that they bound."""
    limits = np.array([minimum, maximum])
    is_huge = ~(np.abs(limits) < nodata.MIN_SENTINEL_MAGNITUDE)
    return np.where(is_huge, np.copysign(np.inf, limits), limits).astype(np.float32)


def _replace_with_nan(values: FloatArray, fill_values: Sequence[float]) -> None:
    # Most fill values are outside the band's range, and would each cost a pass over it.
    minimum = np.fmin.reduce(values, axis=None)
    maximum = np.fmax.reduce(values, axis=None)
    fill_values_in_range = [value for value in fill_values if minimum <= value <= maximum]
    values[np.isin(values, fill_values_in_range)] = np.nan


class BandReader:
    """Reads `predictors` from the window `extent` of `file`. Call `scan_nodata` once before reading.

    Each band of `file` has one predictor, except that a band of angles has two: its sine, followed by its cosine.
    The block cache uses about `max_cache_bytes` at most, and is sized for windows of `window_height` rows.
    """

    def __init__(
        self,
        file: RasterFile,
        predictors: Sequence[Predictor],
        extent: Window,
        *,
        window_height: int,
        max_cache_bytes: int,
        fill_policy: FillPolicy,
    ) -> None:
        self.file = file
        self.extent = extent
        self.fill_values: list[float] = []  # `scan_nodata` appends the fill values that it encounters.
        self._predictors = predictors
        self._fill_policy = fill_policy
        self._decoders = [BandDecoder(band, file.source) for band in file.bands]
        self._angle_conventions: dict[int, AngleConvention] = {}  # By band index.

        starts_band = [predictor.angle_component is not AngleComponent.COSINE for predictor in predictors]
        self._band_indices: list[int] = (np.cumsum(starts_band) - 1).tolist()  # Of each predictor.

        block_layout = file.block_layout
        self._block_cache = block_layout.create_block_cache(extent, window_height, max_cache_bytes)
        self.cache_bytes = self._block_cache.max_cells * block_layout.bytes_per_cell if self._block_cache else 0

    def scan_nodata(self, feedback: Feedback, threads: int | None) -> FloatArray:
        """Detect undeclared fill, and the convention of any angles, in a regular subsample of `extent`.

        Return that subsample as predictor values (predictor_count, row_count, column_count).
        """
        stride = compute_overview_stride(self.extent.shape)
        cells = get_strided_cells(self.extent, stride)
        rows = cells[..., 0]
        columns = cells[..., 1]
        sample = self._read_stored_cells(cells.reshape(-1, 2), feedback, threads).reshape(-1, *rows.shape)

        for band_index, (decoder, stored_values) in enumerate(zip(self._decoders, sample, strict=True)):
            feedback.check_cancelled()
            predictor = self._predictors[self._band_indices.index(band_index)]

            # The first decoding finds the declared NoData, and the second also the fill that has been detected.
            decoded_values = stored_values.copy()
            decoder.decode_in_place(decoded_values, rows, columns)
            decoder.detect_fill(
                np.where(np.isfinite(decoded_values), stored_values, np.nan),
                self.extent,
                stride,
                is_categorical=predictor.is_categorical,
                keep_flat_edges=self._fill_policy.keep_flat_edges,
            )
            if decoder.has_ambiguous_fill:
                self._resolve_ambiguous_fill(band_index, predictor, feedback, threads)
            decoded_values = stored_values.copy()
            decoder.decode_in_place(decoded_values, rows, columns)
            self.fill_values.extend(np.unique(stored_values[decoded_values == FILL_SENTINEL]).tolist())

            if predictor.angle_component:
                convention = AngleConvention.from_sample(decoded_values)
                self._angle_conventions[band_index] = convention
                if convention.is_radians:
                    feedback.info(tr("The angles of {name} are taken for radians.").format(name=predictor.layer_name))
        return self._decode(sample, rows, columns)

    def _resolve_ambiguous_fill(
        self, band_index: int, predictor: Predictor, feedback: Feedback, threads: int | None
    ) -> None:
        """Keep the band's 0, 255 or 999 as data if a sample lies on it, or did in the run that is being continued."""
        policy = self._fill_policy
        decoder = self._decoders[band_index]
        if predictor.name not in policy.measured_names:
            cells = policy.find_sample_cells(self.file, self.extent)
            if not len(cells):
                return
            if not decoder.contains_ambiguous_fill(
                self._read_stored_cells(cells, feedback, threads)[band_index], cells
            ):
                return
        policy.measured_names.add(predictor.name)
        decoder.keep_ambiguous_fill()
        if not predictor.measure:
            message = tr(
                "{name} has a flat area of 0, 255 or 999 with samples on it, which is taken for data. If it is fill, "
                "declare it as NoData and set “Fill gaps”."
            )
            feedback.warn(message.format(name=predictor.name))

    def read(self, window: Window) -> FloatArray:
        """Read `window`, which must be inside `extent`, as float32 (predictor_count, row_count, column_count)."""
        if self._block_cache:
            values = np.empty((len(self.file.bands), *window.shape), np.float32)
            self._block_cache.read_into(self.file.read_raw, window, values)
        else:
            values = self.file.read_raw(window).astype(np.float32, copy=False)
        rows, columns = np.ogrid[window.slices]
        return self._decode(values, rows, columns)

    def read_cells(self, cells: IntArray, feedback: Feedback, threads: int | None) -> FloatArray:
        """Read float32 values (predictor_count, cell_count) at `cells` (cell_count, 2) inside `extent`."""
        return self._decode(self._read_stored_cells(cells, feedback, threads), cells[:, 0], cells[:, 1])

    def _read_stored_cells(self, cells: IntArray, feedback: Feedback, threads: int | None) -> FloatArray:
        block_shape = self.file.block_layout.get_sampling_block_shape(self.extent)
        return sample_cells(self.file.read_raw, cells, block_shape, feedback, threads).astype(np.float32, copy=False)

    def _decode(self, values: FloatArray, rows: IntArray, columns: IntArray) -> FloatArray:
        """Convert stored `values` (band_count, ...) to predictor values (predictor_count, ...), overwriting them."""
        for decoder, band_values in zip(self._decoders, values, strict=True):
            decoder.decode_in_place(band_values, rows, columns)
        for predictor, band_index in zip(self._predictors, self._band_indices, strict=True):
            if predictor.unit_factor != 1:
                values[band_index] *= predictor.unit_factor
        if not self._angle_conventions:
            return values

        values = values[self._band_indices]
        for angles, predictor, band_index in zip(values, self._predictors, self._band_indices, strict=True):
            if predictor.angle_component:
                angles[...] = self._angle_conventions[band_index].compute_component(angles, predictor.angle_component)
        return values
