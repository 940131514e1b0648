"""Charts of scores."""

import numpy as np
from matplotlib.figure import Figure

from exactforest.engine.report.figures import build_reliability_diagram
from exactforest.engine.validation.scores import BootstrapScorer


def test_reliability_diagram_more_methods_than_colours_shows_all():
    scorer = BootstrapScorer(target=np.array([0, 1, 0]), block_indices=np.arange(3))
    scores = scorer(np.array([[0.9, 0.1], [0.4, 0.6], [0.3, 0.7]]))
    methods = [f"method {index}" for index in range(12)]
    figure = Figure(layout="constrained")

    build_reliability_diagram(dict.fromkeys(methods, scores)).draw(figure)

    assert [text.get_text() for text in figure.legends[0].get_texts()] == methods
