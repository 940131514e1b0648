"""Detection of input rasters that are adjacent tiles of one image."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np
from osgeo import gdal

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ..crs import is_same_crs
from .file import RasterFile

# The tokens of a path that can describe a tile's position.
_POSITION_TOKEN = re.compile(r"\d+|[nsew]|[ns][ew]|(north|south)?(east|west)?|left|right|top|bottom|upper|lower")
_MAX_OVERLAP_FRACTION = 0.1  # Of the area of the smaller of two adjacent tiles.
_ALIGNMENT_TOLERANCE = 0.01  # In cells.
_MAX_LISTED_TILES = 4


def merge_mosaic_tiles(files: Sequence[RasterFile], feedback: Feedback) -> list[RasterFile]:
    """Return `files` with the tiles of each image merged, in place, into the first of them.

    Tiles have the same bands, aligned cells, a common edge or corner, and paths that differ only in numbers and
    directions. The paths are compared because two different surveys can also be adjacent.
    """
    merged_tiles = []
    for tiles in _find_candidate_mosaics(files):
        origins = _compute_tile_origins(tiles)
        if origins is None:
            continue
        tile_names = format_list([tile.name for tile in tiles], _MAX_LISTED_TILES)
        mosaic = tiles[0]
        mosaic.merge_tiles(tiles, origins)
        mosaic.stem = _find_common_stem([tile.stem for tile in tiles]) or mosaic.stem
        mosaic.name = mosaic.stem
        mosaic.aliases.add(mosaic.stem)
        feedback.info(tr("Read as one mosaic, {name}: {tiles}.").format(name=mosaic.name, tiles=tile_names))
        merged_tiles += tiles[1:]
    return [file for file in files if file not in merged_tiles]


def _find_candidate_mosaics(files: Sequence[RasterFile]) -> list[list[RasterFile]]:
    """Return the groups of two or more `files` whose paths and bands suggest that they are tiles of one image."""
    groups: dict[Hashable, list[RasterFile]] = defaultdict(list)
    for file in files:
        path_pattern = tuple("" if _POSITION_TOKEN.fullmatch(token) else token for token in _tokenise_path(file))
        # The `repr` is compared because a NoData value of NaN does not equal itself.
        band_signature = repr((file.bands, file.alpha_band_numbers, file.source.nodata, file.source.own_nodata_off))
        groups[path_pattern, band_signature].append(file)
    images = [image for group in groups.values() if len(group) > 1 for image in _split_by_image(group)]
    return [tiles for tiles in images if len(tiles) > 1]


def _tokenise_path(file: RasterFile) -> list[str]:
    """Return the runs of digits and the runs of letters in the path of `file`, in lower case."""
    return re.findall(r"\d+|[^\W\d_]+", Path(file.path).as_posix().lower())


def _split_by_image(files: Sequence[RasterFile]) -> list[list[RasterFile]]:
    """Group `files` by the path tokens that identify an image, such as a year or a band, rather than a position.

    These are the tokens that differ between files that cover the same area. All paths have equally many tokens.
    """
    tokens = np.array([_tokenise_path(file) for file in files])
    covers_same_area = _find_large_overlaps(np.array([file.bounds for file in files]))
    is_image_token = np.zeros(tokens.shape[1], bool)
    for file_tokens, is_overlapping in zip(tokens, covers_same_area, strict=True):
        is_image_token |= (tokens[is_overlapping] != file_tokens).any(axis=0)

    images = defaultdict(list)
    for file, file_tokens in zip(files, tokens, strict=True):
        images[tuple(file_tokens[is_image_token])].append(file)
    return list(images.values())


def _compute_tile_origins(tiles: Sequence[RasterFile]) -> IntArray | None:
    """Return the (row, column) of each tile's first cell on the grid of the first tile, (tile_count, 2).

    Return None unless the `tiles` are aligned, share a CRS, barely overlap, and each touch another tile.
    """
    inverse_transform = gdal.InvGeoTransform(tiles[0].transform)

    def locate_corner(tile: RasterFile, row: int, column: int) -> tuple[float, float]:
        x, y = gdal.ApplyGeoTransform(tile.transform, column, row)
        mosaic_column, mosaic_row = gdal.ApplyGeoTransform(inverse_transform, x, y)
        return mosaic_row, mosaic_column

    first_corners = np.array([locate_corner(tile, 0, 0) for tile in tiles])
    last_corners = np.array([locate_corner(tile, *tile.shape) for tile in tiles])
    origins = np.round(first_corners)
    boxes = np.hstack([origins, origins + np.array([tile.shape for tile in tiles])])

    is_aligned = np.abs(np.hstack([first_corners, last_corners]) - boxes).max() < _ALIGNMENT_TOLERANCE
    is_other_tile = ~np.eye(len(tiles), dtype=bool)
    is_neighbour = (_compute_overlap_lengths(boxes) >= 0).all(axis=2) & is_other_tile
    has_large_overlap = (_find_large_overlaps(boxes) & is_other_tile).any()
    has_common_crs = all(is_same_crs(tile.crs, tiles[0].crs) for tile in tiles)
    if is_aligned and is_neighbour.any(axis=1).all() and has_common_crs and not has_large_overlap:
        return origins.astype(np.int64)
    return None


def _compute_overlap_lengths(boxes: FloatArray) -> FloatArray:
    """Return the overlap of each pair of `boxes` along both axes, (box_count, box_count, 2). A gap is negative.

    Each row of `boxes` (box_count, 4) holds the minimum corner followed by the maximum corner.
    """
    minima, maxima = np.hsplit(boxes, 2)
    return np.minimum(maxima[:, np.newaxis], maxima) - np.maximum(minima[:, np.newaxis], minima)


def _find_large_overlaps(boxes: FloatArray) -> BoolArray:
    """Return a mask (box_count, box_count) of the pairs of `boxes` that overlap by more than adjacent tiles may."""
    minima, maxima = np.hsplit(boxes, 2)
    areas = (maxima - minima).prod(axis=1)
    overlap_areas = _compute_overlap_lengths(boxes).clip(min=0).prod(axis=2)
    return overlap_areas > _MAX_OVERLAP_FRACTION * np.minimum.outer(areas, areas)


def _find_common_stem(stems: Sequence[str]) -> str:
    """Return the longest common prefix of `stems` in whole tokens, without trailing separators and zeros."""
    token_lists = [re.split(r"([-_. ])", stem) for stem in stems]
    prefix = ""
    for tokens in zip(*token_lists, strict=False):
        if len(set(tokens)) > 1:
            break
        prefix += tokens[0]
    return re.sub(r"([-_. ]0*)+$", "", prefix)
