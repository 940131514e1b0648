"""Generators of the speed benchmarks' inputs."""

import json

import numpy as np
from osgeo import gdal
from scipy import fft, ndimage

gdal.UseExceptions()

# The north-west corner of the generated rasters, in `CRS`.
WEST = 500_000
NORTH = 6_000_000
CRS = "EPSG:32633"

TERRAIN_CELL_SIZE_M = 5
TERRAIN_STD_M = 200
SYNTHETIC_CELL_SIZE_M = 20
LABEL_ERROR_RATE = 0.05
GRADE_OFFSET = 9  # Keeps the grades positive.
CUBIC_GRID_SIZE = 300


class InputGenerator:
    """Each method returns the options of a `predict` run, and writes its files unless `input_directory` has them."""

    def __init__(self, shared_directory, input_directory):
        self.shared_directory = shared_directory
        self.input_directory = input_directory
        input_directory.mkdir(parents=True, exist_ok=True)

    def load_case(self, case_name):
        case_directory = self.shared_directory / "cases" / case_name
        specification = json.loads((case_directory / "case.json").read_text())
        options = build_options(case_directory / specification["predictors"], case_directory / "train.csv")
        if specification["categorical"]:
            options["categorical"] = specification["categorical"]
        return options

    def enlarge_case(self, case_name, scale, creation_options=("TILED=YES",)):
        """Resample the case's predictors to `scale` times as many rows and columns."""
        options = self.load_case(case_name)
        format_name = "-".join(creation_options).replace("=", "-")
        raster_path = self.input_directory / f"{case_name}-{scale}-{format_name}.tif"
        if not raster_path.exists():
            gdal.Translate(
                raster_path,
                options["predictors"],
                widthPct=100 * scale,
                heightPct=100 * scale,
                resampleAlg="bilinear",
                creationOptions=list(creation_options),
            )
        return options | {"predictors": raster_path}

    def add_noise(self, case_name, scale):
        """Enlarge the case and add white noise to each band, with half of that band's standard deviation."""
        options = self.enlarge_case(case_name, scale)
        raster_path = self.input_directory / f"{case_name}-{scale}-noisy.tif"
        if not raster_path.exists():
            generator = np.random.default_rng(0)
            with gdal.Translate(raster_path, options["predictors"], creationOptions=["TILED=YES"]) as dataset:
                bands = dataset.ReadAsArray()
                for band in bands:
                    valid_mask = band != dataset.GetRasterBand(1).GetNoDataValue()
                    noise = generator.standard_normal(valid_mask.sum(), dtype=np.float32)
                    band[valid_mask] += band[valid_mask].std() / 2 * noise
                dataset.WriteArray(bands)
        return options | {"predictors": raster_path}

    def resample_case(self, case_name, sample_count):
        """Replace the case's samples by `sample_count` random cells of its true map."""
        options = self.load_case(case_name)
        sample_path = self.input_directory / f"{case_name}-{sample_count}.csv"
        if not sample_path.exists():
            with gdal.Open(options["predictors"].with_name("truth.tif")) as dataset:
                true_codes = dataset.ReadAsArray()
                west, cell_width, _, north, _, cell_height = dataset.GetGeoTransform()
            with gdal.Open(options["predictors"]) as dataset:
                valid_mask = (dataset.ReadAsArray() != dataset.GetRasterBand(1).GetNoDataValue()).all(axis=0)
            valid_cells = np.argwhere(valid_mask & (true_codes > 0))
            rows, columns = np.random.default_rng(0).permutation(valid_cells)[:sample_count].T
            x = west + cell_width * (columns + 0.5)
            y = north + cell_height * (rows + 0.5)
            write_samples(sample_path, x, y, true_codes[rows, columns])
        return options | {"samples": sample_path}

    def add_field_day(self, case_name, scale, sample_count, radius_m):
        """Enlarge the case, and append `sample_count` of its test points within `radius_m` of a random one."""
        options = self.enlarge_case(case_name, scale)
        test_lines = np.array(options["samples"].with_name("test.csv").read_text().splitlines()[1:])
        positions = np.array([line.split(",")[:2] for line in test_lines], dtype=float)
        generator = np.random.default_rng(0)
        is_near = np.linalg.norm(positions - generator.choice(positions), axis=1) <= radius_m
        new_lines = generator.choice(test_lines[is_near], sample_count, replace=False)
        sample_path = self.input_directory / f"{case_name}-field-day.csv"
        sample_path.write_text("\n".join([*options["samples"].read_text().splitlines(), *new_lines]))
        return options | {"samples": sample_path}

    def generate_terrain(self, size=3000, sample_count=1000, class_count=12):
        """Generate a fractal DEM of shape `(size, size)`, its slope, aspect and curvature, and gently folded beds."""
        raster_path = self.input_directory / f"terrain-{size}-{sample_count}.tif"
        sample_path = raster_path.with_suffix(".csv")
        if raster_path.exists() and sample_path.exists():
            return build_options(raster_path, sample_path)

        generator = np.random.default_rng(0)
        elevation = simulate_fractal_surface(generator, size, spectral_exponent=1.8)
        fold_displacement = simulate_fractal_surface(generator, size, spectral_exponent=3)
        south_gradient, east_gradient = np.gradient(elevation, TERRAIN_CELL_SIZE_M)
        slope = np.hypot(south_gradient, east_gradient)
        bands = np.array([elevation, slope, south_gradient / slope, east_gradient / slope, ndimage.laplace(elevation)])
        with create_raster(raster_path, size, len(bands), TERRAIN_CELL_SIZE_M) as dataset:
            dataset.WriteArray(bands.astype(np.float32))

        rows, columns = generator.integers(size, size=(2, sample_count))
        stratigraphic_heights = (elevation + fold_displacement)[rows, columns]
        contact_heights = np.quantile(stratigraphic_heights, np.arange(1, class_count) / class_count)
        x = WEST + TERRAIN_CELL_SIZE_M * (columns + 0.5)
        y = NORTH - TERRAIN_CELL_SIZE_M * (rows + 0.5)
        write_samples(sample_path, x, y, np.searchsorted(contact_heights, stratigraphic_heights))
        return build_options(raster_path, sample_path)

    def generate_synthetic(self, size=1500, sample_count=1000, class_count=10, band_count=12, cluster_count=0):
        """Generate classes as the argmax of smooth latent fields, and bands as noisy copies of those fields.

        The samples also have a field `grade`. They are uniformly distributed if `cluster_count` is 0.
        """
        raster_path = self.input_directory / f"synthetic-{size}-{class_count}-{band_count}.tif"
        sample_path = self.input_directory / f"synthetic-{size}-{class_count}-{sample_count}-{cluster_count}.csv"
        if raster_path.exists() and sample_path.exists():
            return build_options(raster_path, sample_path)

        generator = np.random.default_rng(0)

        def simulate_field(knot_count):
            knots = generator.standard_normal((knot_count, knot_count), dtype=np.float32)
            coarse_field = ndimage.zoom(knots, CUBIC_GRID_SIZE / knot_count, order=3)
            return ndimage.zoom(coarse_field, size / CUBIC_GRID_SIZE, order=1)

        latent_fields = np.array([simulate_field(15) + simulate_field(60) / 4 for _ in range(class_count)])
        with create_raster(raster_path, size, band_count, SYNTHETIC_CELL_SIZE_M) as dataset:
            for band_index in range(band_count):
                band = latent_fields[band_index % class_count] + simulate_field(30) + simulate_field(150) / 2
                dataset.GetRasterBand(band_index + 1).WriteArray(band)

        positions = generator.random((sample_count, 2)) * size
        if cluster_count:
            cluster_centres = (0.1 + 0.8 * generator.random((cluster_count, 2))) * size
            cluster_indices = generator.integers(cluster_count, size=sample_count)
            positions = cluster_centres[cluster_indices] + generator.normal(0, size / 100, positions.shape)
        rows, columns = positions.astype(int).T
        latent_values = latent_fields[:, rows, columns]
        is_random_label = generator.random(sample_count) < LABEL_ERROR_RATE
        random_labels = generator.integers(class_count, size=sample_count)
        labels = np.where(is_random_label, random_labels, latent_values.argmax(axis=0))
        x = WEST + SYNTHETIC_CELL_SIZE_M * positions[:, 1]
        y = NORTH - SYNTHETIC_CELL_SIZE_M * positions[:, 0]
        table = np.column_stack([x, y, labels, latent_values[0] + GRADE_OFFSET])
        np.savetxt(sample_path, table, fmt="%.2f,%.2f,unit %d,%.3f", header="x,y,class,grade", comments="")
        return build_options(raster_path, sample_path)


def build_options(raster_path, sample_path):
    return {"predictors": raster_path, "samples": sample_path, "class_field": "class"}


def simulate_fractal_surface(generator, size, spectral_exponent):
    """Return a `(size, size)` surface by spectral synthesis, with amplitude ∝ frequency ** -`spectral_exponent`."""
    frequencies = np.hypot(*np.meshgrid(fft.rfftfreq(size), fft.fftfreq(size))) + 2 / size
    noise_spectrum = fft.rfft2(generator.standard_normal((size, size)))
    surface = fft.irfft2(noise_spectrum * frequencies**-spectral_exponent)
    return TERRAIN_STD_M * surface / surface.std()


def create_raster(path, size, band_count, cell_size_m):
    driver = gdal.GetDriverByName("GTiff")
    dataset = driver.Create(path, size, size, band_count, gdal.GDT_Float32, options=["TILED=YES", "INTERLEAVE=BAND"])
    dataset.SetGeoTransform((WEST, cell_size_m, 0, NORTH, 0, -cell_size_m))
    dataset.SetProjection(CRS)
    return dataset


def write_samples(path, x, y, labels):
    np.savetxt(path, np.column_stack([x, y, labels]), fmt="%.2f,%.2f,unit %d", header="x,y,class", comments="")
