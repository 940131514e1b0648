"""An in-memory attribute table that is independent of the file format, and operations on its columns."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...core.arrays import AnyArray, FloatArray, IntArray, ObjectArray
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from .field_names import normalise_name
from .numerals import DECIMAL_MARKS, detect_decimal_marks, format_number, parse_number

type FieldPredicate = Callable[[str], bool]

MAX_FEATURES = 2_000_000
MAX_EXACT_INTEGER = 2**53  # float64 rounds larger integers.
DECIMAL_MARK_PROBE_ROWS = 200
# Limits on the fields that are not required, and are read only to be copied to the outputs.
_MAX_OPTIONAL_VALUES = 2_000_000
_MAX_OPTIONAL_FIELDS = 300  # A GeoPackage table has fewer than 2,000 columns.


@dataclass(frozen=True)
class AttributeTable:
    """The attributes of a vector layer, sheet or text table.

    `field_names` lists every field of the file, with a numeric suffix on repeated headings. `columns` contains only
    the fields that were read, each (row_count,): float64 with NaN for NULL, or stripped `str` objects.
    """

    name: str
    feature_ids: IntArray  # (row_count,) Line numbers in a text file.
    field_names: tuple[str, ...]
    columns: dict[str, AnyArray]
    decimal_mark: str = ""  # Set by the user; empty for automatic detection.
    is_decimal_point_implied: bool = True  # The file's format rules out that 1.234 means 1234.
    duplicate_headings: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.feature_ids)

    def select_rows(self, row_indices: IntArray) -> Self:
        columns = {field: column[row_indices] for field, column in self.columns.items()}
        return replace(self, feature_ids=self.feature_ids[row_indices], columns=columns)

    def find_field(self, name: str) -> str | None:
        """Return the field that equals `name`, else the first that matches it ignoring case and outer whitespace."""
        if name in self.field_names:
            return name
        return next((field for field in self.field_names if normalise_name(field) == normalise_name(name)), None)

    def require_field(self, name: str) -> str:
        """Return `find_field(name)`. Raise `UserError` if the field is missing or ambiguous."""
        field = self.find_field(name)
        if field is None:
            message = tr("{layer} has no field “{field}”. Choose from: {fields}.")
            choices = format_list(self.field_names, MAX_LISTED_NAMES)
            raise UserError(message.format(layer=self.name, field=name, fields=choices))

        match_count = sum(normalise_name(candidate) == normalise_name(name) for candidate in self.field_names)
        if field in self.duplicate_headings or (field != name and match_count > 1):
            message = tr("{layer} has several columns called “{field}”. Rename all but one.")
            raise UserError(message.format(layer=self.name, field=field))
        return field

    def get_strings(self, name: str) -> ObjectArray:
        """Return the field `name` as strings (row_count,), with "" for NULL."""
        column = self.columns[self.require_field(name)]
        return column if column.dtype == object else map_unique_values(format_number, column)

    def get_numbers(self, name: str) -> FloatArray:
        """Return the field `name` as float64 (row_count,), with NaN for NULL and for text that is not a number."""
        column = self.columns[self.require_field(name)]
        return self.parse_numbers(column) if column.dtype == object else column

    def parse_numbers(self, texts: ObjectArray) -> FloatArray:
        """Parse `texts` (row_count,), which belong to one column. Raise `UserError` if a number is ambiguous.

        The decimal mark is detected from `texts` alone, because another column may use another mark.
        """
        decimal_marks = self._infer_decimal_marks(texts[:DECIMAL_MARK_PROBE_ROWS])
        uses_decimal_point = decimal_marks == {"."} or (not decimal_marks and self.is_decimal_point_implied)
        if uses_decimal_point and "_" not in "".join(texts):  # `float` would parse "1_0" as 10.
            with suppress(ValueError):  # Vectorised fast path for the common case.
                values = np.where(texts == "", "nan", texts).astype(float)
                return np.where(np.isfinite(values), values, np.nan)

        decimal_marks = self._infer_decimal_marks(set(texts))
        return map_unique_values(lambda text: self._parse_cell(text, decimal_marks), texts).astype(float)

    def report_unparsed_rows(
        self, field: str, row_indices: IntArray, has_parsed_rows: bool, feedback: Feedback
    ) -> None:
        """Warn that `field` is not numeric at `row_indices`, or raise `UserError` if `has_parsed_rows` is False."""
        if not len(row_indices):
            return
        first_index = row_indices[0]
        message = tr("In {layer}, “{field}” needs plain numbers, but row {row} has “{text}”. Such rows: {count}.")
        message = message.format(
            layer=self.name,
            field=field,
            row=self.feature_ids[first_index],
            text=self.get_strings(field)[first_index],
            count=len(row_indices),
        )
        if not has_parsed_rows:
            raise UserError(message)
        feedback.warn(message)

    def to_typed_columns(self) -> dict[str, AnyArray]:
        """Return the columns for writing: empty strings become None, and integral columns become masked int64."""
        return {name: _to_output_dtype(column) for name, column in self.columns.items()}

    def _infer_decimal_marks(self, texts: Iterable[str]) -> set[str]:
        return {self.decimal_mark} if self.decimal_mark else detect_decimal_marks(texts)

    def _parse_cell(self, text: str, decimal_marks: set[str]) -> float:
        if self.is_decimal_point_implied and not self.decimal_mark and "," not in text:
            decimal_marks = decimal_marks | {"."}
        values = [parse_number(text, mark) for mark in decimal_marks or DECIMAL_MARKS]
        candidates = {value for value in values if not math.isnan(value)}
        if len(candidates) > 1:
            message = tr("In {layer}, “{text}” can mean {low:g} or {high:g}. Set “Decimal mark”.")
            raise UserError(message.format(layer=self.name, text=text, low=min(candidates), high=max(candidates)))
        return candidates.pop() if candidates else math.nan


def _to_output_dtype(column: AnyArray) -> AnyArray:
    if column.dtype == object:
        return np.where(column == "", np.array(None), column)
    filled_column = np.nan_to_num(column)
    is_integral = (filled_column == np.round(filled_column)).all()
    if is_integral and (np.abs(filled_column) < MAX_EXACT_INTEGER).all():
        return np.ma.array(filled_column.astype(np.int64), mask=np.isnan(column))
    return column


def select_field_indices(
    layer_name: str, field_names: Sequence[str], row_count: int, is_required: FieldPredicate
) -> list[int]:
    """Return the indices of the required fields, and of as many leading fields as the size limits allow.

    Raise `UserError` if `row_count` exceeds `MAX_FEATURES`.
    """
    if row_count > MAX_FEATURES:
        message = tr("{layer} has {count:,} features, and the limit is {limit:,}. Clip it to the area, or thin it.")
        raise UserError(message.format(layer=layer_name, count=row_count, limit=MAX_FEATURES))
    leading_field_count = min(_MAX_OPTIONAL_VALUES // max(row_count, 1), _MAX_OPTIONAL_FIELDS)
    return [index for index, field in enumerate(field_names) if index < leading_field_count or is_required(field)]


def to_object_array(items: Sequence[Any]) -> ObjectArray:
    """Return `items` as a 1-D object array, without NumPy's inference of dtype and dimensions."""
    array = np.empty(len(items), dtype=object)
    array[:] = items
    return array


def factorise_values(values: AnyArray) -> tuple[list[Any], IntArray]:
    """Return the sorted unique `values` and each value's index among them. Much faster than `np.unique` on strings."""
    if values.dtype != object:
        unique_numbers, inverse = np.unique(values, return_inverse=True)
        return unique_numbers.tolist(), inverse
    unique_values = sorted(set(values))
    index_by_value = {value: index for index, value in enumerate(unique_values)}
    return unique_values, np.fromiter(map(index_by_value.__getitem__, values), dtype=np.int64, count=len(values))


def map_unique_values(function: Callable[[Any], Any], values: AnyArray) -> ObjectArray:
    """Apply `function` to each element of `values` (row_count,), calling it once per unique value."""
    unique_values, inverse = factorise_values(values)
    return to_object_array([function(value) for value in unique_values])[inverse]
