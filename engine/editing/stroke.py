"""The record of one edit, and of a conflict between an edit and the map. Standard library only."""

from dataclasses import dataclass
from typing import NamedTuple

# By kind of stroke: the option that takes its layer, which is also its evidence layer in samples.gpkg.
OPTION_NAMES_BY_KIND = {
    "paint": "strokes",
    "contact": "contacts",
    "fault": "faults",
    "exclude": "exclusions",
    "bedding": "bedding",
    "lock": "locked",
}
# `LiveMap.update` derives these kinds from the differences between its stations and the run's.
ADDED_STATION = "station"
WITHDRAWN_STATION = "no_station"
STATION_KINDS = (ADDED_STATION, WITHDRAWN_STATION)


@dataclass(frozen=True)
class Stroke:
    """One edit of a class map.

    Parameters
    ----------
    id : str
        The caller's identifier, by which conflicts and problems refer to the stroke.
    kind : {"paint", "contact", "fault", "exclude", "bedding", "lock"}
    wkt : str
        The geometry, in the map's CRS.
    name : str, default=""
        The class that is painted or excluded.
    left, right : str, default=""
        The classes beside a contact, looking along it. One may be empty.
    dip, dip_direction : float, optional
        Of bedding, in degrees, with the direction from true north. Without a dip, the beds count as vertical.
    overturned : bool, default=False
    radius : float, optional
        The greatest distance in metres from the shape at which the map changes. By default `LiveMap.reach`, but a
        contact then moves the existing one between its two classes from up to three times as far.
    observed : bool, default=False
        Whether the stroke records an observation. Otherwise it is interpretation.
    author, date, note : str, default=""
    """

    id: str
    kind: str
    wkt: str
    name: str = ""
    left: str = ""
    right: str = ""
    dip: float | None = None
    dip_direction: float | None = None
    overturned: bool = False
    radius: float | None = None
    observed: bool = False
    author: str = ""
    date: str = ""
    note: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        """Identifies the stroke across runs, which its `id` alone does not: two sessions can use the same one."""
        return self.id, self.kind, self.wkt


class Conflict(NamedTuple):
    """A cell in which an observation or locked ground overrules a stroke."""

    stroke: str  # The stroke's id.
    x: float
    y: float
    prevailing: str  # The class of the map there.
