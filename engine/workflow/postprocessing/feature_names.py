"""The names by which a summary refers to the user's features."""

from ...core.arrays import ObjectArray
from ...io.tables.attribute_table import AttributeTable, to_object_array
from ...io.tables.geometry_column import is_geometry_heading


def read_feature_names(table: AttributeTable, name_field: str) -> ObjectArray:
    """Return a name (row_count,) for each feature, which is its id where it has no value in `name_field`.

    An empty `name_field` selects the field "name", or else the first text field with a different value in each row.
    """
    field = name_field or _find_name_field(table)
    names = table.get_strings(field) if field else [""] * len(table)
    return to_object_array([name or str(feature_id) for name, feature_id in zip(names, table.feature_ids, strict=True)])


def _find_name_field(table: AttributeTable) -> str:
    field = table.find_field("name")
    if field in table.columns:
        return field
    for field, column in table.columns.items():
        # The columns of a text table are all strings, its coordinates included.
        is_text = column.dtype == object and any(text[:1].isalpha() for text in column)
        is_geometry = is_geometry_heading(field)
        if is_text and not is_geometry and len(set(column)) == len(table):
            return field
    return ""
