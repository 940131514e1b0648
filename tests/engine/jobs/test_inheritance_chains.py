"""Random chains of `predict`, updates and `apply`, in which nothing is dropped unless `drop` names it."""

import shutil
from collections import Counter

import numpy as np
import pytest
from inheritance_scene import EVIDENCE_NAMES, SAMPLE_COUNT, Scene, count_features, format_line
from released_runs import read_layers, read_raster

from exactforest import api

UPDATE_COUNT = 3
FEATURES_PER_LAYER = {"old_map": 2, "strokes": 2}  # Otherwise 1.
# Each is given once, to the first run, or not at all. `apply` inherits the first group too.
TRANSFERRED_OPTIONS = [
    {"missing_values": [0]},
    {"negatives": "measured"},
    {"decimal_mark": "point"},
    {"encoding": "cp1252"},
    {"samples_crs": "EPSG:32632"},
    {"x_field": "first", "y_field": "second"},
    {"role_field": "origin", "training_values": ["float"]},
    {"fill_gaps": True},
    {"keep_flat_edges": True},
]
AREA_OPTIONS = [{"terrain": ["dem"]}, {"elevation": "dem"}, {"height_unit": "feet"}, {"seed": 5}]
CLASS_OPTIONS = [{"training_classes": ["Basalt"]}, {"runner_up": True}]
VALUE_OPTIONS = [{"cutoffs": [20.0]}, {"quantiles": [0.25, 0.75]}]


def choose_options(rng, groups):
    return {name: value for group in groups if rng.random() < 0.6 for name, value in group.items()}


def get_settings(run, names):
    return {name: run.record["settings"][name] for name in names}


class Chain:
    """Runs a chain, and keeps its own account of the evidence that the latest run must have."""

    def __init__(self, directory, seed, is_classification):
        self.scene = Scene(directory, seed)
        self.rng = self.scene.rng
        self.is_classification = is_classification
        self.evidence_names = EVIDENCE_NAMES if is_classification else ("faults", "bedding")
        self.expected_counts = Counter()
        self.transferred_options = choose_options(self.rng, TRANSFERRED_OPTIONS)
        self.options = self.transferred_options | {"categorical": ["landform"], "trees": 8}
        self.options |= choose_options(self.rng, AREA_OPTIONS + (CLASS_OPTIONS if is_classification else VALUE_OPTIONS))

    def write_samples(self, count):
        return self.scene.write_samples(count, ("first", "second") if "x_field" in self.options else ("x", "y"))

    def add_evidence(self, probability):
        options = {}
        for name in self.evidence_names:
            if self.rng.random() < probability:
                options |= self.scene.write_evidence(name)
                if name == "old_map":  # A run has only one.
                    del self.expected_counts[name]
                self.expected_counts[name] += FEATURES_PER_LAYER.get(name, 1)
        return options

    def predict(self, out, sample_count, **options):
        options |= {"predictors": self.scene.predictors, "samples": self.write_samples(sample_count), "threads": 1}
        if self.is_classification:
            run = api.predict(**options, class_field="unit", out=out)
        else:
            run = api.predict_values(**options, value_field="grade", out=out)
        shutil.rmtree(self.scene.evidence_directory, ignore_errors=True)
        return run

    def update(self, run, step):
        if self.is_classification and self.rng.random() < 0.4:
            live_map = run.live()
            live_map.fault(format_line((0, 5 * step + 3), (24, 5 * step + 4)))
            run = live_map.save(self.scene.directory / f"saved-{step}")
            self.expected_counts["faults"] += 1
        previous = run.out
        if self.rng.random() < 0.3:
            previous = run.out.rename(self.scene.directory / f"moved-{step}")
        drop = [name for name in self.evidence_names if self.rng.random() < 0.1]
        for name in drop:
            del self.expected_counts[name]
        out = previous if self.rng.random() < 0.5 else self.scene.directory / f"update-{step}"
        return self.predict(out, 36 + 3 * step, previous=previous, drop=drop, overwrite=True, **self.add_evidence(0.25))


@pytest.mark.parametrize(("seed", "is_classification"), [(0, True), (1, True), (3, False)])
def test_random_chain_drops_nothing(tmp_path, seed, is_classification):
    chain = Chain(tmp_path, seed, is_classification)
    first_options = chain.options | chain.add_evidence(0.7)
    if is_classification:
        first_options["class_table"] = chain.scene.write_class_table()
    run = chain.predict(tmp_path / "first", 33, **first_options)
    rules = run.record["evidence"].get("only_on")
    assert bool(rules) == is_classification

    for step in range(UPDATE_COUNT):
        run = chain.update(run, step)
        assert count_features(run) == chain.expected_counts
        assert get_settings(run, chain.options) == chain.options
        assert run.record["evidence"].get("only_on") == rules

    samples = chain.write_samples(SAMPLE_COUNT)
    applied = api.apply(
        run=run.out, predictors=chain.scene.predictors, samples=samples, threads=1, out=tmp_path / "new"
    )
    assert get_settings(applied, chain.transferred_options) == chain.transferred_options
    assert applied.record["evidence"].get("only_on") == rules
    statuses = np.array(read_layers(applied.samples)["samples"]["status"])
    assert ("training" in statuses) == ("role_field" in chain.options or "training_classes" in chain.options)
    if is_classification:
        is_basalt = read_raster(applied.prediction)[0] == run.class_names.index("Basalt") + 1
        assert not is_basalt[chain.scene.landform != 1].any()
    else:
        assert np.count_nonzero(statuses == "no_value") == (3 if "missing_values" in chain.options else 0)
