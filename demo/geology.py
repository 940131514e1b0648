"""A synthetic map sheet: plunging folds cut by a normal fault, a granite with its aureole, and a river.

The beds are intervals of stratigraphic height: the elevation plus the subsidence by folding and faulting. The map is
their intersection with the ground. `south_km` and `east_km` are the distances of each cell from the north-west corner.
All grids have `GRID_SHAPE`. The order of the random draws determines the dataset, which the manual's pictures show.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..engine.core.arrays import FloatArray, IntArray
from ..engine.core.samples import Legend
from ..engine.settings.class_table import Entry
from .example import (
    ELEVATION_NAME,
    ExampleBedding,
    ExampleDataset,
    ExampleEvidence,
    ExampleFault,
    simulate_gaussian_field,
)

GRID_SHAPE = (240, 320)
CELL_SIZE_M = 50.0
STATION_COUNT = 260
SECOND_DAY_STATION_COUNT = 30
MAX_BEDDING_COUNT = 90
FAULT_EASTING_KM = 4.4  # At the north edge and at sea level.
FAULT_SLOPE = 0.22  # Kilometres east for each kilometre south.
FAULT_DIP = 60  # In degrees, toward the east.
FAULT_THROW_M = 350
SECTION_VERTICES = ((8, 8), (232, 280))  # Row and column. The line crosses the fault and the folds.

_FAULT_VERTEX_COUNT = 31
_PLAIN_ELEVATION_M = 450.0


class UnitProperties(NamedTuple):
    colour: str
    age: str
    description: str
    erosion_resistance: float
    magnetisation: float
    potassium_percent: float
    thorium_ppm: float


UNIT_PROPERTIES = {
    "Alluvium": UnitProperties("#f7f0b2", "Holocene", "Sand and gravel of the flood plain", 0.0, 0.2, 1.9, 9.0),
    "Granite": UnitProperties("#e8788a", "Permian", "Coarse; cuts the folded beds", 0.6, 0.25, 3.6, 18.0),
    "Hornfels": UnitProperties("#9b6fa8", "Permian", "Baked beds of the aureole", 1.0, 0.55, 2.4, 11.0),
    "Mudstone": UnitProperties("#b9836b", "Carboniferous", "Red, in the cores of synclines", 0.3, 0.15, 2.3, 13.0),
    "Limestone": UnitProperties("#86c5e0", "Carboniferous", "Thick-bedded and grey", 0.6, 0.0, 0.7, 4.0),
    "Sandstone": UnitProperties("#e3b778", "Devonian", "Cross-bedded; forms ridges", 0.9, 0.1, 1.4, 7.0),
    "Shale": UnitProperties("#9aa7b8", "Silurian", "Dark and fissile", 0.2, 0.2, 2.6, 12.0),
    "Basalt": UnitProperties("#4f8a6b", "Ordovician", "Magnetic lava flows", 0.7, 1.0, 0.8, 3.0),
}
ALLUVIUM, GRANITE, HORNFELS, MUDSTONE, LIMESTONE, SANDSTONE, SHALE, BASALT = range(len(UNIT_PROPERTIES))

SUCCESSION = (BASALT, SHALE, SANDSTONE, LIMESTONE, MUDSTONE)  # From the oldest to the youngest.
CONTACT_HEIGHTS_M = (100, 600, 1150, 1650)  # The stratigraphic height of each contact in `SUCCESSION`.
GRANITE_RADIUS_KM = 1.7
AUREOLE_RADIUS_KM = 2.15


def generate_geology_example(seed: int = 0) -> ExampleDataset:
    """Generate a sheet of 16 by 12 km with an elevation model, an airborne survey, stations and other evidence."""
    generator = np.random.default_rng(seed)
    south_km, east_km = np.indices(GRID_SHAPE) * CELL_SIZE_M / 1000
    river_offset_km = south_km - 9.6 + 0.28 * east_km - 0.55 * np.sin(east_km * 0.9) - 0.15 * np.sin(east_km * 2.7)
    river_distance_km = np.abs(river_offset_km)

    subsidence_m = _simulate_folds(generator, south_km, east_km)
    pluton_distance_km = np.hypot((east_km - 11.8) / 1.25, south_km - 3.2)
    pluton_distance_km += 0.14 * _simulate_noise(generator, range_in_cells=16)
    is_flood_plain = river_distance_km < 0.3 + 0.07 * _simulate_noise(generator, range_in_cells=10)

    def classify_outcrop(elevation_m: FloatArray) -> tuple[IntArray, IntArray, IntArray]:
        """Return the classes at `elevation_m`: without the pluton, with it, and also with the alluvium."""
        beds = _classify_beds(subsidence_m, south_km, east_km, elevation_m)
        conditions = [pluton_distance_km < GRANITE_RADIUS_KM, pluton_distance_km < AUREOLE_RADIUS_KM]
        bedrock = np.select(conditions, [GRANITE, HORNFELS], default=beds)
        return beds, bedrock, np.where(is_flood_plain, ALLUVIUM, bedrock)

    # The relief follows the outcrop on a level plain. The final outcrop is then that on the eroded ground.
    *_, plain_classes = classify_outcrop(np.full(GRID_SHAPE, _PLAIN_ELEVATION_M))
    elevation_m = _simulate_elevation(generator, plain_classes, east_km, river_distance_km)
    bed_classes, bedrock_classes, surface_classes = classify_outcrop(elevation_m)

    predictors = {ELEVATION_NAME: elevation_m, **_simulate_airborne_survey(generator, surface_classes, bedrock_classes)}
    station_indices = generator.choice(surface_classes.size, STATION_COUNT, replace=False)
    station_cells = np.column_stack(np.unravel_index(station_indices, GRID_SHAPE))
    bedded_cells = station_cells[np.isin(surface_classes.flat[station_indices], SUCCESSION)]
    evidence = ExampleEvidence(
        class_table=_build_class_table(),
        fault=_trace_fault(_compute_fault_distance(south_km, east_km, elevation_m)),
        bedding=_simulate_bedding(generator, subsidence_m, bedded_cells[:MAX_BEDDING_COUNT]),
        prior_map=_displace_contacts(generator, np.where(surface_classes == HORNFELS, bed_classes, surface_classes)),
        section_vertices=np.array(SECTION_VERTICES, dtype=float),
    )
    unvisited_indices = np.setdiff1d(np.arange(surface_classes.size), station_indices)
    second_day_indices = generator.choice(unvisited_indices, SECOND_DAY_STATION_COUNT, replace=False)
    return ExampleDataset(
        predictors=np.array(list(predictors.values()), dtype=np.float32),
        predictor_names=tuple(predictors),
        true_classes=surface_classes,
        legend=Legend(tuple(UNIT_PROPERTIES), tuple(unit.colour for unit in UNIT_PROPERTIES.values())),
        sample_cells=station_cells,
        cell_size_m=CELL_SIZE_M,
        evidence=evidence,
        second_day_cells=np.column_stack(np.unravel_index(second_day_indices, GRID_SHAPE)),
    )


def _simulate_folds(generator: np.random.Generator, south_km: FloatArray, east_km: FloatArray) -> FloatArray:
    """Return the subsidence of the beds in metres, before faulting."""
    along_axis_km = 0.87 * east_km - 0.5 * south_km
    across_axis_km = 0.5 * east_km + 0.87 * south_km
    roughness_m = 35 * _simulate_noise(generator, range_in_cells=36)
    return 800 * np.cos(0.72 * (across_axis_km + 0.5)) + 55 * along_axis_km + roughness_m


def _compute_fault_distance(south_km: FloatArray, east_km: FloatArray, elevation_m: FloatArray) -> FloatArray:
    """Return the horizontal distance from the fault plane in metres, which is positive in the hanging wall."""
    sea_level_distance_m = 1000 * (east_km - FAULT_EASTING_KM - FAULT_SLOPE * south_km) / np.hypot(1, FAULT_SLOPE)
    return sea_level_distance_m + elevation_m / np.tan(np.radians(FAULT_DIP))


def _classify_beds(
    subsidence_m: FloatArray, south_km: FloatArray, east_km: FloatArray, elevation_m: FloatArray
) -> IntArray:
    """Return the class index in `SUCCESSION` of each point."""
    is_hanging_wall = _compute_fault_distance(south_km, east_km, elevation_m) > 0
    stratigraphic_height_m = elevation_m + subsidence_m + FAULT_THROW_M * is_hanging_wall
    return np.array(SUCCESSION)[np.digitize(stratigraphic_height_m, CONTACT_HEIGHTS_M)]


def _simulate_elevation(
    generator: np.random.Generator, surface_classes: IntArray, east_km: FloatArray, river_distance_km: FloatArray
) -> FloatArray:
    """Return the elevation in metres. Resistant units form ridges, and the river flows east."""
    resistance = np.array([unit.erosion_resistance for unit in UNIT_PROPERTIES.values()])
    relief = 130 * ndimage.gaussian_filter(resistance[surface_classes], sigma=4)
    relief += 22 * _simulate_noise(generator, range_in_cells=22)
    relief += 5 * _simulate_noise(generator, range_in_cells=5)
    river_elevation = 320 - 4 * east_km
    return river_elevation + (90 + relief) * np.tanh(river_distance_km / 1.2)


def _simulate_airborne_survey(
    generator: np.random.Generator, surface_classes: IntArray, bedrock_classes: IntArray
) -> dict[str, FloatArray]:
    """Return the survey's grids by name. The magnetics respond to the bedrock, and the radiometrics to the surface."""
    units = UNIT_PROPERTIES.values()
    magnetisation = np.array([unit.magnetisation for unit in units])[bedrock_classes]
    potassium = np.array([unit.potassium_percent for unit in units])[surface_classes]
    thorium = np.array([unit.thorium_ppm for unit in units])[surface_classes]
    magnetic_noise = 55 * _simulate_noise(generator, range_in_cells=28)
    potassium_noise = np.exp(0.22 * _simulate_noise(generator, range_in_cells=9))
    thorium_noise = np.exp(0.25 * _simulate_noise(generator, range_in_cells=7))
    return {
        "magnetics": 400 * ndimage.gaussian_filter(magnetisation, sigma=3) + magnetic_noise,
        "potassium": ndimage.gaussian_filter(potassium, sigma=2) * potassium_noise,
        "thorium": ndimage.gaussian_filter(thorium, sigma=2) * thorium_noise,
    }


def _build_class_table() -> tuple[Entry, ...]:
    orders = {class_index: str(order) for order, class_index in enumerate(reversed(SUCCESSION), start=1)}
    return tuple(
        Entry(
            name,
            colour=unit.colour,
            order=orders.get(class_index, ""),
            age=unit.age,
            description=unit.description,
            cover="yes" if class_index == ALLUVIUM else "",
        )
        for class_index, (name, unit) in enumerate(UNIT_PROPERTIES.items())
    )


def _trace_fault(fault_distance_m: FloatArray) -> ExampleFault:
    """Return the fault whose trace is the zero contour of `fault_distance_m`, which increases along each row."""
    row_count, column_count = GRID_SHAPE
    # Cell centres are at 0.5 in fractional cell coordinates.
    columns_by_row = [np.interp(0, distances, np.arange(column_count) + 0.5) for distances in fault_distance_m]
    rows = np.linspace(0, row_count, _FAULT_VERTEX_COUNT)
    columns = np.interp(rows, np.arange(row_count) + 0.5, columns_by_row)
    dip_direction = round(np.degrees(np.arctan2(1, FAULT_SLOPE)))
    return ExampleFault(np.column_stack([rows, columns]), FAULT_DIP, dip_direction)


def _simulate_bedding(generator: np.random.Generator, subsidence_m: FloatArray, cells: IntArray) -> ExampleBedding:
    """Return a reading with measurement error at each of `cells`. The beds dip toward greater `subsidence_m`."""
    south_gradient, east_gradient = np.array(np.gradient(subsidence_m, CELL_SIZE_M))[:, cells[:, 0], cells[:, 1]]
    dip = np.degrees(np.arctan(np.hypot(south_gradient, east_gradient)))
    dip += generator.normal(scale=3, size=len(cells))
    dip_direction = np.degrees(np.arctan2(east_gradient, -south_gradient))
    dip_direction += generator.normal(scale=6, size=len(cells))
    return ExampleBedding(cells, dip.clip(1, 89).round(), dip_direction.round() % 360)


def _displace_contacts(generator: np.random.Generator, class_map: IntArray) -> IntArray:
    row_shifts = 3 * _simulate_noise(generator, range_in_cells=30)
    column_shifts = 3 * _simulate_noise(generator, range_in_cells=30)
    displaced_coordinates = np.indices(GRID_SHAPE) + np.array([row_shifts, column_shifts])
    return ndimage.map_coordinates(class_map, displaced_coordinates, order=0, mode="nearest")


def _simulate_noise(generator: np.random.Generator, range_in_cells: float) -> FloatArray:
    """Return a Gaussian field with unit variance and a Matérn 3/2 covariance."""

    def compute_covariance(distance: FloatArray) -> FloatArray:
        scaled_distance = 2 * distance / range_in_cells
        return (1 + scaled_distance) * np.exp(-scaled_distance)

    return simulate_gaussian_field(generator, GRID_SHAPE, compute_covariance)
