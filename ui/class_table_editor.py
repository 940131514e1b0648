"""The editor of the class table, which assigns a unit, colour, role and stratigraphic order to each sample label."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingUtils, QgsProject, QgsVectorLayer
from qgis.gui import QgsColorDialog, QgsFilterLineEdit
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QCursor
from qgis.PyQt.QtWidgets import QFileDialog, QInputDialog, QMenu, QToolButton, QTreeWidgetItem, QWidget

from ..api import read_class_table, write_class_table
from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import format_list, tr
from ..engine.settings.class_table import ROLES, Entry
from ..engine.settings.statuses import SAMPLE_STATUS_LABELS, Status
from .class_table_filling import (
    TableChanges,
    match_units_by_keywords,
    prompt_field_mapping,
    read_prior_map_attributes,
    shift_units,
)
from .processing_job import ProcessingParameters
from .widgets import (
    CompactTreeWidget,
    create_column_layout,
    create_heading,
    create_row_layout,
    create_tool_button,
    format_tooltip,
)

NAME_COLUMN, COUNT_COLUMN, UNIT_COLUMN, ROLE_COLUMN, ORDER_COLUMN = range(5)
_MIN_TABLE_HEIGHT_EM = 10
_FILE_FILTER = "CSV (*.csv)"
_DEFAULT_FILE_NAME = "class-table.csv"

type ClassTableState = dict[str, list[list[str]]]  # {class field: rows of `Entry` values}. Stored in project files.
type FeatureIds = dict[str, list[int]]  # {index of a sample layer, as text: feature IDs}


class ClassTableEditor(QWidget):
    """Displays the labels that the `check` task found. Edits reach `check` and the runs as a CSV class table."""

    changed = pyqtSignal()
    failed = pyqtSignal(str)
    selection_requested = pyqtSignal(list)  # One `FeatureIds` per selected label.

    def __init__(self) -> None:
        super().__init__()
        self._class_field = ""
        self._prior_map: tuple[QgsVectorLayer, str] | None = None
        self._map_colours: dict[str, str] = {}
        self._edited_tables: dict[str, dict[str, Entry]] = {}  # {class field: {label: entry}}
        # These describe the displayed rows, by label. Unlike an edited entry, a displayed one has a unit and a colour.
        self._displayed_entries: dict[str, Entry] = {}
        self._sample_counts: dict[str, int] = {}
        self._feature_ids: dict[str, FeatureIds] = {}

        self.search_edit = QgsFilterLineEdit()
        self.search_edit.setShowSearchIcon(True)
        self.search_edit.textChanged.connect(self._apply_search_filter)
        self.table = self._create_table()
        self._role_menu = QMenu(self)
        for role in ROLES:
            self._role_menu.addAction(SAMPLE_STATUS_LABELS[role], partial(self.set_role, role))
        self._selection_buttons = self._create_selection_buttons()

        button_row = create_row_layout(*self._selection_buttons, self._create_menu_button())
        button_row.setSpacing(0)
        header_row = create_row_layout(create_heading(tr("Classes")), self.search_edit, button_row)
        self.setLayout(create_column_layout(header_row, self.table))
        self._update_buttons()

    def get_state(self) -> ClassTableState:
        return {
            class_field: [list(entry) for entry in entries.values()]
            for class_field, entries in self._edited_tables.items()
            if entries
        }

    def set_state(self, state: ClassTableState) -> None:
        self._edited_tables = {
            class_field: _index_by_label(Entry(*row) for row in rows) for class_field, rows in state.items()
        }

    def get_parameters(self) -> ProcessingParameters:
        """Write the edited table, if any, to a temporary file, and return the parameter that refers to it."""
        if not self._edited_entries:
            return {}
        path = QgsProcessingUtils.generateTempFilename(_DEFAULT_FILE_NAME)
        write_class_table(path, self._edited_entries.values())
        return {"CLASS_TABLE": path}

    def set_inputs(self, class_field: str, prior_map: tuple[QgsVectorLayer, str] | None = None) -> None:
        """Switch to the table of `class_field`. `prior_map` is a layer and the name of its unit field."""
        self._prior_map = prior_map
        self._fill_action.setEnabled(prior_map is not None)
        if class_field != self._class_field:
            self._class_field = class_field
            self.set_rows([])

    def set_map_colours(self, map_colours: dict[str, str]) -> None:
        """Display the units that have no edited colour in `map_colours`, the colours of the run to be updated."""
        if map_colours != self._map_colours:
            self._map_colours = map_colours
            self._display_entries(self._displayed_entries.values())

    def set_rows(self, rows: list[dict[str, Any]]) -> None:
        """Display `rows`, the item "names" of a `check` summary."""
        self._sample_counts = {row["name"]: row["count"] for row in rows}
        self._feature_ids = {row["name"]: row["features"] for row in rows}
        self._display_entries([Entry._make(row[column] for column in Entry._fields) for row in rows])

    def set_unit(self, unit: str) -> None:
        """Assign the selected labels to `unit`. A new unit takes the colour of the first selected label."""
        labels = self._get_labels_of_units({unit}) + self._get_selected_labels()
        self._set_columns(labels, unit=unit, colour=self._displayed_entries[labels[0]].colour)

    def set_colour(self, colour: str) -> None:
        self._set_columns(self._get_labels_of_units(self._get_selected_units()), colour=colour)

    def set_role(self, role: str) -> None:
        self._set_columns(self._get_selected_labels(), role=role)

    def move_selected_units(self, step: int) -> None:
        """Move the selected units by `step` in the stratigraphic column: -1 is younger and 1 is older.

        If no unit has an order yet, all units that are not ignored enter the column, in the order displayed.
        """
        entries = list(self._displayed_entries.values())
        selected_units = self._get_selected_units()
        units = shift_units(self._get_units(), selected_units, step)
        column_units = {entry.unit for entry in entries if entry.order}
        if not column_units:
            column_units = {entry.unit for entry in entries if entry.role != Status.IGNORED}
        column_units |= selected_units
        column = [unit for unit in units if unit in column_units]
        order_by_unit = {unit: str(order) for order, unit in enumerate(column, start=1)}

        entries.sort(key=lambda entry: units.index(entry.unit))
        self._displayed_entries = _index_by_label(entries)
        self._apply_changes({entry.name: {"order": order_by_unit.get(entry.unit, "")} for entry in entries})

    def group_by_keywords(self, rules: str) -> None:
        units_by_label, ambiguous_labels = match_units_by_keywords(self._displayed_entries, rules)
        # An existing unit keeps its colour, and a new one takes the colour of its first label.
        unit_colours = {entry.unit: entry.colour for entry in self._displayed_entries.values()}
        changes = {}
        for label, unit in units_by_label.items():
            colour = unit_colours.setdefault(unit, self._displayed_entries[label].colour)
            changes[label] = {"unit": unit, "colour": colour}
        self._apply_changes(changes)
        if ambiguous_labels:
            message = tr("These names have keywords of several units, and stay as they were: {names}.")
            self.failed.emit(message.format(names=format_list(ambiguous_labels)))

    def fill_from_prior_map(self, fields_by_column: dict[str, str]) -> None:
        """Fill the columns in `fields_by_column` from the prior map's fields, and the colours from its renderer."""
        if self._prior_map is None:
            return
        layer, unit_field = self._prior_map
        entries = self._displayed_entries.values()
        changes, conflicts = read_prior_map_attributes(layer, unit_field, fields_by_column, entries)
        self._apply_changes(changes)
        if conflicts:
            message = tr("The old map's polygons disagree about these, which stay as they were: {names}.")
            self.failed.emit(message.format(names=format_list(conflicts)))
        elif not changes:
            self.failed.emit(tr("No unit of the old map is named like a class. Check its unit field."))

    def load_table(self, path: Path) -> None:
        try:
            self._set_edited_entries(_index_by_label(read_class_table(path)))
        except UserError as error:
            self.failed.emit(str(error))

    def save_table(self, path: Path) -> None:
        try:
            write_class_table(path, (self._edited_entries | self._displayed_entries).values())
        except OSError as error:
            self.failed.emit(str(error))

    def _create_table(self) -> CompactTreeWidget:
        headings = [tr("Name"), tr("Count"), tr("Unit"), tr("Role"), tr("Order")]
        table = CompactTreeWidget(headings, stretch_columns=[NAME_COLUMN])
        table.headerItem().setToolTip(ORDER_COLUMN, tr("The place in the stratigraphic column, 1 for the youngest."))
        table.setRootIsDecorated(False)
        table.setMinimumHeight(_MIN_TABLE_HEIGHT_EM * self.fontMetrics().height())
        table.setSelectionMode(CompactTreeWidget.SelectionMode.ExtendedSelection)
        table.itemDoubleClicked.connect(self._on_item_double_clicked)
        table.itemSelectionChanged.connect(self._update_buttons)
        return table

    def _create_selection_buttons(self) -> list[QToolButton]:
        move_up = partial(self.move_selected_units, step=-1)
        move_down = partial(self.move_selected_units, step=1)
        return [
            create_tool_button(tr("Group the selected names into a unit…"), "mActionAddGroup.svg", self._prompt_unit),
            create_tool_button(tr("Change the colour…"), "mIconColorWheel.svg", self._prompt_colour),
            create_tool_button(tr("Set the role"), "mActionPinLabels.svg", self._prompt_role),
            create_tool_button(tr("Select these samples on the map"), "mIconSelected.svg", self._request_selection),
            create_tool_button(tr("Younger: move up the column"), "mActionArrowUp.svg", move_up),
            create_tool_button(tr("Older: move down the column"), "mActionArrowDown.svg", move_down),
        ]

    def _create_menu_button(self) -> QToolButton:
        menu = QMenu(self)
        menu.addAction(tr("Group by keywords…"), self._prompt_keywords)
        self._fill_action = menu.addAction(tr("Fill from the old map…"), self._prompt_prior_map_fields)
        menu.addAction(tr("Take the selected units out of the column"), self._clear_selected_orders)
        menu.addSeparator()
        menu.addAction(tr("Open a class table…"), self._prompt_load_path)
        menu.addAction(tr("Save the class table…"), self._prompt_save_path)
        menu.addAction(tr("Undo all changes to the classes"), lambda: self._set_edited_entries({}))
        button = create_tool_button(tr("More"), "mActionOptions.svg")
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    @property
    def _edited_entries(self) -> dict[str, Entry]:
        return self._edited_tables.get(self._class_field, {})

    def _set_edited_entries(self, entries: dict[str, Entry]) -> None:
        self._edited_tables[self._class_field] = entries
        self.changed.emit()

    def _set_columns(self, labels: list[str], **column_values: str) -> None:
        self._apply_changes(dict.fromkeys(labels, column_values))

    def _clear_selected_orders(self) -> None:
        self._set_columns(self._get_labels_of_units(self._get_selected_units()), order="")

    def _apply_changes(self, changes: TableChanges) -> None:
        # Every displayed label gets an entry, so that unchanged classes keep their colour and their legend position.
        edited_entries = {}
        for label, displayed_entry in self._displayed_entries.items():
            entry = self._edited_entries.get(label, Entry(label, colour=displayed_entry.colour))
            edited_entries[label] = entry._replace(**changes.get(label, {}))
        for label, entry in self._edited_entries.items():
            edited_entries.setdefault(label, entry)
        self._set_edited_entries(edited_entries)
        self._display_entries(
            entry._replace(**changes.get(label, {})) for label, entry in self._displayed_entries.items()
        )

    def _display_entries(self, entries: Iterable[Entry]) -> None:
        """Rebuild the table from `entries`, preserving the selection and the scroll position."""
        selected_labels = self._get_selected_labels()
        scroll_position = self.table.verticalScrollBar().value()
        recoloured_units = {entry.unit or entry.name for entry in self._edited_entries.values() if entry.colour}
        map_colours = {unit: colour for unit, colour in self._map_colours.items() if unit not in recoloured_units}
        entries = [entry._replace(colour=map_colours.get(entry.unit, entry.colour)) for entry in entries]
        self._displayed_entries = _index_by_label(entries)

        self.table.clear()
        for entry in entries:
            item = _create_item(entry, self._sample_counts[entry.name])
            self.table.addTopLevelItem(item)
            item.setSelected(entry.name in selected_labels)
        self.table.setColumnHidden(ORDER_COLUMN, not any(entry.order for entry in entries))
        self._apply_search_filter()
        has_grouped_labels = any(entry.unit != entry.name for entry in entries)
        self.table.set_stretch_columns([NAME_COLUMN, UNIT_COLUMN] if has_grouped_labels else [NAME_COLUMN])
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(scroll_position)

    def _apply_search_filter(self) -> None:
        query = self.search_edit.text().casefold()
        for index, entry in enumerate(self._displayed_entries.values()):
            searched_texts = (entry.name, entry.unit, entry.title, entry.age, entry.description)
            is_match = any(query in text.casefold() for text in searched_texts)
            self.table.topLevelItem(index).setHidden(not is_match)

    def _update_buttons(self) -> None:
        for button in self._selection_buttons:
            button.setEnabled(bool(self.table.selectedItems()))

    def _get_units(self) -> list[str]:
        return list(dict.fromkeys(entry.unit for entry in self._displayed_entries.values()))

    def _get_labels_of_units(self, units: set[str]) -> list[str]:
        return [label for label, entry in self._displayed_entries.items() if entry.unit in units]

    def _get_selected_labels(self) -> list[str]:
        return [item.text(NAME_COLUMN) for item in self.table.selectedItems() if not item.isHidden()]

    def _get_selected_units(self) -> set[str]:
        return {self._displayed_entries[label].unit for label in self._get_selected_labels()}

    def _get_first_selected_entry(self) -> Entry:
        return self._displayed_entries[self._get_selected_labels()[0]]

    def _on_item_double_clicked(self, item: QTreeWidgetItem, column: int) -> None:
        actions = {
            NAME_COLUMN: self._prompt_colour,
            COUNT_COLUMN: self._request_selection,
            UNIT_COLUMN: self._prompt_unit,
            ROLE_COLUMN: self._prompt_role,
        }
        if column in actions and self._get_selected_labels():
            actions[column]()

    def _request_selection(self) -> None:
        self.selection_requested.emit([self._feature_ids[label] for label in self._get_selected_labels()])

    def _prompt_unit(self) -> None:
        units = self._get_units()
        current_index = units.index(self._get_first_selected_entry().unit)
        prompt = tr("Choose a unit, or type a new name:")
        unit, is_accepted = QInputDialog.getItem(self, tr("Unit"), prompt, units, current_index)
        if is_accepted and unit.strip() and self._get_selected_labels():
            self.set_unit(unit.strip())

    def _prompt_colour(self) -> None:
        colour = QgsColorDialog.getColor(QColor(self._get_first_selected_entry().colour), self)
        if colour.isValid():
            self.set_colour(colour.name())

    def _prompt_role(self) -> None:
        self._role_menu.popup(QCursor.pos())

    def _prompt_keywords(self) -> None:
        prompt = tr("One unit to a line, with the words that mark it, as in Granite: granit, pegmatite")
        rules, is_accepted = QInputDialog.getMultiLineText(self, tr("Group by keywords…"), prompt)
        if is_accepted:
            self.group_by_keywords(rules)

    def _prompt_prior_map_fields(self) -> None:
        if self._prior_map is None:
            return
        layer, _ = self._prior_map
        fields_by_column = prompt_field_mapping(self, layer)
        if fields_by_column is not None:
            self.fill_from_prior_map(fields_by_column)

    def _prompt_load_path(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, tr("Class table"), QgsProject.instance().homePath(), _FILE_FILTER)
        if path:
            self.load_table(Path(path))

    def _prompt_save_path(self) -> None:
        default_path = Path(QgsProject.instance().homePath(), _DEFAULT_FILE_NAME)
        path, _ = QFileDialog.getSaveFileName(self, tr("Class table"), str(default_path), _FILE_FILTER)
        if path:
            self.save_table(Path(path))


def _index_by_label(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {entry.name: entry for entry in entries}


def _create_item(entry: Entry, sample_count: int) -> QTreeWidgetItem:
    unit_text = "" if entry.unit == entry.name else entry.unit
    item = QTreeWidgetItem([entry.name, f"{sample_count:,}", unit_text, SAMPLE_STATUS_LABELS[entry.role], entry.order])
    item.setData(NAME_COLUMN, Qt.ItemDataRole.DecorationRole, QColor(entry.colour))
    item.setTextAlignment(COUNT_COLUMN, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    details = [text for text in (entry.name, entry.title, entry.age, entry.description) if text]
    item.setToolTip(NAME_COLUMN, format_tooltip(" · ".join(details)))
    for column in (COUNT_COLUMN, UNIT_COLUMN, ROLE_COLUMN):
        item.setToolTip(column, format_tooltip(item.text(column) or tr("Double-click to group names into a unit.")))
    if entry.role == Status.IGNORED:
        for column in (NAME_COLUMN, COUNT_COLUMN, UNIT_COLUMN, ROLE_COLUMN):
            item.setForeground(column, QColor("gray"))
    return item
