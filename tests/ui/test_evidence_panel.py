"""The selectors of evidence layers and their fields."""

import pytest
from qgis.core import QgsVectorLayer
from qgis.PyQt import sip

from exactforest.engine.tasks import PREDICT, PREDICT_VALUES
from exactforest.ui.evidence_panel import EvidencePanel


@pytest.fixture
def panel(project):
    panel = EvidencePanel()
    yield panel
    sip.delete(panel)


@pytest.fixture
def selected_layer(panel, add_prior_map):
    """The panel's prior map. The project has two other polygon layers, added before and after it was selected."""
    add_prior_map()
    layer = add_prior_map()
    panel.set_state({"OLD_MAP": layer.id(), "OLD_FIELD": "code"})
    add_prior_map()
    return layer


def test_evidence_panel_added_layers_are_not_selected(panel, add_prior_map):
    add_prior_map()
    add_prior_map()
    assert panel.get_parameters() == {}


def test_evidence_panel_added_layer_keeps_selection(panel, selected_layer):
    assert panel.get_parameters() == {"OLD_MAP": selected_layer.id(), "OLD_FIELD": "code"}


def test_evidence_panel_regression_omits_prior_map(panel, selected_layer):
    panel.set_inputs(PREDICT_VALUES, "exact", "grade", {})
    assert panel.get_parameters() == {}


def test_evidence_panel_removed_layer_is_not_replaced(panel, selected_layer, project):
    panel.set_inputs(PREDICT, "exact", "rock", {})
    project.removeMapLayer(selected_layer)
    assert panel.get_parameters() == {}


def test_evidence_panel_version_1_field_string_is_split(panel, add_prior_map):
    sources = [add_prior_map().id(), "elsewhere.csv"]
    panel.set_state({"MORE_SAMPLES": sources, "MORE_FIELDS": "code; lith"})
    add_prior_map()
    assert panel.get_parameters() == {"MORE_SAMPLES": sources, "MORE_FIELDS": ["code", "lith"]}


def test_evidence_panel_structure_fields_are_selectable(panel, project):
    layer = project.addMapLayer(QgsVectorLayer("Point?field=rumbo:double&field=tipo:string", "structures", "memory"))
    panel.set_state({"BEDDING": [layer.id()]})
    type_combo, dip_combo, _, strike_combo, _ = panel.pickers["BEDDING"].field_combos
    type_combo.setCurrentText("tipo (Type)")
    dip_combo.setCurrentText("Dip: none")
    strike_combo.setCurrentText("rumbo (Strike)")
    expected = {"BEDDING": [layer.id()], "BEDDING_TYPE_FIELD": "tipo", "DIP_FIELD": "none", "STRIKE_FIELD": "rumbo"}
    assert panel.get_parameters() == expected
