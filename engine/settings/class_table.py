"""The schema of the class table."""

from typing import NamedTuple

ROLES = ("binding", "training", "ignored")
# Copied to a run's classes.csv.
DESCRIPTION_COLUMNS = ("order", "title", "age", "description", "cover", "series", "thickness")


class Entry(NamedTuple):
    """A row of the class table, which assigns a label of the samples to a map unit and describes that unit.

    The field names are the headings of the CSV file, and every value is a string.

    Parameters
    ----------
    name : str
        The label, as it appears in the class field of the samples.
    unit : str, default=""
        The class on the map. Labels with the same unit are merged. If empty, it equals `name`.
    colour : str, default=""
        Colour of the unit, as "#rrggbb". If empty, a default colour is assigned.
    role : {"binding", "training", "ignored"}, default="binding"
        Whether samples with this label are honoured by the map, are used only for training, or are not used.
    order : str, default=""
        Rank of the unit in the stratigraphic column, with "1" for the youngest. If empty, the unit is not in the
        column.
    title, age, description : str, default=""
        Free text for the legend of a map sheet and for the attributes of polygons.
    cover : {"yes", "no", ""}, default=""
        Whether the unit can overlie any other. A cover unit is not in the column, whatever its `order`.
    only_on : str, default=""
        A categorical predictor and the codes to which the unit is restricted, such as "landform: 1, 2".
    series : str, default=""
        Name of the conformable package to which the unit belongs. A younger series truncates the older ones.
    thickness : str, default=""
        True thickness of a unit of the column, in metres. If empty, it is estimated.

    Examples
    --------
    >>> entry = Entry("Qa", unit="Alluvium", colour="#fff7b2", cover="yes")
    """

    name: str
    unit: str = ""
    colour: str = ""
    role: str = "binding"
    order: str = ""
    title: str = ""
    age: str = ""
    description: str = ""
    cover: str = ""
    only_on: str = ""
    series: str = ""
    thickness: str = ""
