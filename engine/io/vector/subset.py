"""Filtering of a layer's features by the SQL condition in `|subset=`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from osgeo import ogr

from ...core.arrays import AnyArray, IntArray
from ...runtime.errors import UserError
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..errors import translate_read_errors
from ..tables.attribute_table import AttributeTable
from .rasterise import create_memory_dataset


def is_field_in_subset(field: str, subset: str) -> bool:
    """Return whether the condition `subset` may refer to `field`."""
    return re.search(rf"(?<![\w']){re.escape(field)}(?![\w'])", subset, re.IGNORECASE) is not None


def apply_subset(layer: ogr.Layer, subset: str, layer_name: str) -> None:
    """Restrict `layer` to the features that meet `subset`, in the SQL dialect of its driver."""
    with _translate_subset_errors(subset, layer_name, [field.name for field in layer.schema]):
        layer.SetAttributeFilter(subset)
        layer.GetNextFeature()  # A database parses the condition only when it is first used.
        layer.ResetReading()


def find_subset_rows(table: AttributeTable, subset: str) -> IntArray:
    """Return the indices of the rows of `table` that meet `subset`, in OGR SQL."""
    columns = {field: _infer_column(table, field) for field in table.columns if is_field_in_subset(field, subset)}
    with translate_read_errors(table.name):
        dataset = create_memory_dataset()
        layer = dataset.CreateLayer("table", geom_type=ogr.wkbNone)
        for field, column in columns.items():
            layer.CreateField(ogr.FieldDefn(field, ogr.OFTString if column.dtype == object else ogr.OFTReal))
        for row_index in range(len(table)):
            feature = ogr.Feature(layer.GetLayerDefn())
            feature.SetFID(row_index)
            for field_index, column in enumerate(columns.values()):
                value = column[row_index]
                if isinstance(value, str) or np.isfinite(value):
                    feature.SetField(field_index, value)
            layer.CreateFeature(feature)
        with _translate_subset_errors(subset, table.name, list(table.field_names)):
            layer.SetAttributeFilter(subset)
            return np.array([feature.GetFID() for feature in layer], dtype=np.int64)


def _infer_column(table: AttributeTable, field: str) -> AnyArray:
    """Return `field` as numbers if each of its values is one, so that comparisons are numeric, and else as text."""
    texts = table.get_strings(field)
    try:
        numbers = table.get_numbers(field)
    except UserError:  # A number with an ambiguous decimal mark is compared as text.
        return texts
    is_numeric = np.isfinite(numbers).any() and (np.isfinite(numbers) | (texts == "")).all()
    return numbers if is_numeric else texts


@contextmanager
def _translate_subset_errors(subset: str, layer_name: str, field_names: list[str]) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        message = tr(
            "The subset “{subset}” is not a valid condition on {layer}. "
            "Write it in SQL, as in \"Type\" = 'fault', with the fields: {fields}."
        )
        fields = format_list(field_names, MAX_LISTED_NAMES)
        raise UserError(message.format(subset=subset, layer=layer_name, fields=fields)) from error
