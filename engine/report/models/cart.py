"""Description of a decision tree as if-then rules, a diagram and a QGIS raster calculator expression."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...core.model import Regressor
from ...runtime.messages import tr
from ..elements import ModelDescription, PreformattedText, ReportElement, ReportFigure, ReportTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ...models.baselines.decision_tree import (
        CartClassifier,
        CartRegressor,
        DecisionNode,
        DecisionPath,
        SplitCondition,
    )

type CartModel = CartClassifier | CartRegressor

_MAX_DIAGRAM_DEPTH = 5


def describe_decision_tree(model: CartModel) -> ModelDescription:
    if model.pruning_penalty > 0:
        template = tr("A decision tree (CART), pruned by cross-validation. Rules: {rules}.")
    else:
        template = tr("An unpruned decision tree (CART). Rules: {rules}.")

    rules = _format_rules(model)
    elements: list[ReportElement] = [
        ReportFigure(tr("Decision tree"), partial(_draw_tree, model)),
        ReportTable(tr("Rules"), (tr("IF"), tr("THEN")), rules, text_column_count=2),
    ]
    rule_lines = [
        f"{tr('IF')} {conditions} {tr('THEN')} {prediction}\n" if conditions else f"{prediction}\n"
        for conditions, prediction in rules
    ]
    files = {"rules.txt": "".join(rule_lines).encode()}
    if model.band_references:
        expression = _format_expression(model)
        elements.append(PreformattedText(tr("Raster calculator expression"), expression))
        files["expression.txt"] = f"{expression}\n".encode()
    return ModelDescription(template.format(rules=len(rules)), elements, files)


def _format_rules(model: CartModel) -> list[tuple[str, str]]:
    """Return the conditions and the prediction of each leaf, by decreasing sample count."""
    leaves = sorted(model.root.iter_leaves(), key=lambda leaf_and_path: -leaf_and_path[0].sample_count)
    separator = f" {tr('AND')} "
    return [
        (separator.join(_format_path(path, model.predictor_names)), _format_prediction(model, leaf))
        for leaf, path in leaves
    ]


def _format_path(path: DecisionPath, predictor_names: tuple[str, ...]) -> Iterator[str]:
    """Yield the conditions of `path`, predictor by predictor, without those that later ones imply."""
    conditions_by_predictor: dict[int, list[tuple[SplitCondition, bool]]] = {}
    for condition, outcome in path:
        conditions_by_predictor.setdefault(condition.predictor_index, []).append((condition, outcome))

    for conditions in conditions_by_predictor.values():
        true_conditions = [condition for condition, outcome in conditions if outcome]
        false_conditions = [condition for condition, outcome in conditions if not outcome]
        is_categorical = conditions[0][0].is_categorical
        if true_conditions:
            text = _format_condition(true_conditions[-1], predictor_names, outcome=True)
            has_lower_bound = bool(false_conditions) and not is_categorical
            yield f"{_format_value(false_conditions[-1])} < {text}" if has_lower_bound else text
        elif is_categorical:
            for condition in false_conditions:
                yield _format_condition(condition, predictor_names, outcome=False)
        else:
            yield _format_condition(false_conditions[-1], predictor_names, outcome=False)


def _format_condition(condition: SplitCondition, predictor_names: tuple[str, ...], *, outcome: bool) -> str:
    """Format `condition`, or its negation if `outcome` is False."""
    if condition.is_categorical:
        template = tr("{name} is {value}") if outcome else tr("{name} is not {value}")
    else:
        template = "{name} ≤ {value}" if outcome else "{name} > {value}"
    return template.format(name=predictor_names[condition.predictor_index], value=_format_value(condition))


def _format_value(condition: SplitCondition) -> str:
    """Return the shortest decimal number that equals the value of `condition` in float32."""
    return np.format_float_positional(np.float32(condition.value), trim="-")


def _format_prediction(model: CartModel, leaf: DecisionNode) -> str:
    if isinstance(model, Regressor):
        return f"{leaf.prediction[0]:.5g} (n = {leaf.sample_count})"
    class_name = model.class_names[leaf.prediction.argmax()]
    correct_count = leaf.prediction.max() * leaf.sample_count
    return f"{class_name} ({correct_count:.0f}/{leaf.sample_count})"


def _format_expression(model: CartModel) -> str:
    """Return an expression with which the QGIS raster calculator reproduces the map."""
    quoted_bands = ['"' + reference.replace('"', '\\"') + '"' for reference in model.band_references]

    def format_node(node: DecisionNode, indent: str) -> str:
        condition = node.split_condition
        if condition is None:
            # Class codes start at 1.
            cell_value = node.prediction[0] if isinstance(model, Regressor) else node.prediction.argmax() + 1
            return f"{indent}{cell_value:.9g}"
        # QGIS compares in double precision, where the float32 value of the threshold may exceed its decimal form.
        threshold = max(float(_format_value(condition)), float(np.float32(condition.value)))
        operator = "=" if condition.is_categorical else "<="
        test = f"{quoted_bands[condition.predictor_index]} {operator} {threshold!r}"
        true_branch, false_branch = (format_node(child, indent + "  ") for child in node.children)
        return f"{indent}if({test},\n{true_branch},\n{false_branch})"

    # The last term makes the result NoData wherever any predictor is NoData.
    return f"{format_node(model.root, indent='')}\n+ 0 * ({' + '.join(quoted_bands)})"


def _draw_tree(model: CartModel, figure: Figure) -> None:
    """Draw the tree from left to right, one row for each leaf. Subtrees beyond `_MAX_DIAGRAM_DEPTH` take one row."""
    axes = figure.add_subplot()
    row_count = 0

    def draw_row(label: str, depth: int, font_weight: int) -> float:
        nonlocal row_count
        row_count += 1
        axes.text(depth + 0.04, row_count, label, va="center", size=8, weight=font_weight)
        return row_count

    def draw_node(node: DecisionNode, depth: int) -> float:
        """Draw the subtree of `node`, and return its y coordinate."""
        if node.split_condition is None:
            return draw_row(_format_prediction(model, node), depth, font_weight=700)
        if depth == _MAX_DIAGRAM_DEPTH:
            return draw_row(tr("{count} more rules").format(count=node.leaf_count), depth, font_weight=400)

        true_y, false_y = (draw_node(child, depth + 1) for child in node.children)
        axes.plot([depth + 1, depth, depth, depth + 1], [true_y, true_y, false_y, false_y], color="0.6", linewidth=1)
        for child_y, outcome in ((true_y, True), (false_y, False)):
            label = _format_condition(node.split_condition, model.predictor_names, outcome=outcome)
            axes.text(depth + 0.03, child_y - 0.06, label, va="bottom", size=7.5)
        return (true_y + false_y) / 2

    draw_node(model.root, depth=0)
    _, max_x = axes.get_xlim()
    axes.set(xlim=(-0.02, max_x + 1), ylim=(row_count + 0.5, 0.3))
    axes.set_axis_off()
    figure.set_size_inches(9.5, 0.4 + 0.3 * row_count)
