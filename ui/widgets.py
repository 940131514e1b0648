"""Widgets and layout helpers that the dock's panels share."""

from collections.abc import Callable, Collection, Iterable
from html import escape
from typing import override

from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsCollapsibleGroupBoxBasic, QgsMapLayerComboBox, QgsScrollArea
from qgis.PyQt.QtCore import QEvent, QSize, Qt
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from ..engine.runtime.redaction import redact_text
from ..plugin.layer_properties import RESULT_PROPERTY

INFO_ICON = "mIconInfo.svg"
WARNING_ICON = "mIconWarning.svg"
ERROR_ICON = "mIconCritical.svg"

STRETCH = None  # The layout item that stands for stretchable space.
type LayoutItem = QWidget | QLayout | None

_ICON_SIZE_PX = 16
_SPACING_PX = 4


def get_theme_icon(icon_name: str) -> QIcon:
    return QgsApplication.getThemeIcon(icon_name)


def create_label(text: str = "") -> QLabel:
    """Create a word-wrapped plain-text label, so that user data in `text` is never parsed as markup."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label


def create_heading(text: str = "") -> QLabel:
    label = create_label(text)
    label.setStyleSheet("font-weight: bold")
    return label


def set_optional_text(label: QLabel, text: str) -> None:
    """Set the text of `label`, and hide it if `text` is empty."""
    label.setText(text)
    label.setVisible(bool(text))


def format_tooltip(text: str) -> str:
    """Return `text` as HTML, with markup escaped and passwords redacted."""
    return f"<p>{escape(redact_text(text))}</p>"


def create_tool_button(
    label: str, icon_name: str, on_click: Callable[[], object] | None = None, *, show_label: bool = False
) -> QToolButton:
    """Create a flat button. `label` appears beside the icon if `show_label` is True, and otherwise as the tooltip."""
    button = QToolButton()
    button.setText(label)
    button.setIcon(get_theme_icon(icon_name))
    button.setIconSize(QSize(_ICON_SIZE_PX, _ICON_SIZE_PX))
    button.setAutoRaise(True)
    if show_label:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    else:
        button.setToolTip(label)
    if on_click is not None:
        button.clicked.connect(lambda: on_click())  # The lambda drops the signal's `checked` argument.
    return button


def limit_combo_width(combo: QComboBox) -> QComboBox:
    """Prevent long items of `combo` from widening the dock, and return `combo`."""
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return combo


def exclude_result_layers(layer_combo: QgsMapLayerComboBox) -> None:
    layers = QgsProject.instance().mapLayers().values()
    layer_combo.setExceptedLayerList([layer for layer in layers if layer.customProperty(RESULT_PROPERTY)])


def create_collapsible_section(title: str, layout: QLayout) -> QgsCollapsibleGroupBoxBasic:
    # Expanding the group box shows all its direct children, including hidden ones, so it gets a single child.
    content = QWidget()
    content.setLayout(layout)
    section = QgsCollapsibleGroupBoxBasic(title)
    section.setScrollOnExpand(False)
    section_layout = QVBoxLayout(section)
    section_layout.addWidget(content)
    section_layout.setContentsMargins(6, 4, 6, 4)
    return section


def create_form_layout(parent: QWidget) -> QFormLayout:
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(_SPACING_PX)
    return layout


def create_row_layout(*items: LayoutItem) -> QHBoxLayout:
    return _populate_layout(QHBoxLayout(), items)


def create_column_layout(*items: LayoutItem) -> QVBoxLayout:
    return _populate_layout(QVBoxLayout(), items)


def _populate_layout[Layout: QBoxLayout](layout: Layout, items: Iterable[LayoutItem]) -> Layout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(_SPACING_PX)
    for item in items:
        if item is STRETCH:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


class VerticalScrollArea(QgsScrollArea):
    """A scroll area that is as wide as its content needs. The wheel scrolls it, and changes no child's value."""

    _MAX_WIDTH_IN_CHARACTERS = 80  # Wider content, such as a long path in a message, scrolls horizontally.

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        content = QWidget()
        content.setLayout(layout)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setWidget(content)

    @override
    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            width = self.widget().minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
            self.setMinimumWidth(min(width, self._MAX_WIDTH_IN_CHARACTERS * self.fontMetrics().averageCharWidth()))
        return bool(super().viewportEvent(event))


class CompactTreeWidget(QTreeWidget):
    """A tree with a small size hint, so that the whole form fits a laptop screen. Its layout may enlarge it."""

    _PREFERRED_WIDTH_PX = 200
    _PREFERRED_ROW_COUNT = 4
    _MIN_ROW_HEIGHT_PX = 19
    _PADDING_PX = 4

    def __init__(self, headings: list[str], stretch_columns: Collection[int]) -> None:
        super().__init__()
        self.setHeaderLabels(headings)
        self.setUniformRowHeights(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Unit names often differ only in their suffix.
        self.header().setStretchLastSection(False)
        self.set_stretch_columns(stretch_columns)

    def set_stretch_columns(self, stretch_columns: Collection[int]) -> None:
        """Divide the spare width among `stretch_columns`, and fit the other columns to their contents."""
        for column in range(self.columnCount()):
            if column in stretch_columns:
                self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
            else:
                self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)

    @override
    def sizeHint(self) -> QSize:
        header_height = self.header().sizeHint().height()
        row_height = max(self.fontMetrics().height() + self._PADDING_PX, self._MIN_ROW_HEIGHT_PX)
        height = header_height + self._PREFERRED_ROW_COUNT * row_height + self._PADDING_PX
        return QSize(self._PREFERRED_WIDTH_PX, height)


class MessageList(QWidget):
    """A list of messages, each with an icon and an optional button. It is hidden while it is empty."""

    def __init__(self) -> None:
        super().__init__()
        self._messages: list[str] = []
        self.setLayout(create_column_layout())
        self.hide()

    def get_messages(self) -> list[str]:
        return list(self._messages)

    def add_message(self, icon_name: str, message: str, button: QWidget | None = None) -> None:
        """Append `message`, unless the list already contains it."""
        if message in self._messages:
            return
        self._messages.append(message)

        icon_label = QLabel()
        icon_label.setPixmap(get_theme_icon(icon_name).pixmap(_ICON_SIZE_PX, _ICON_SIZE_PX))
        message_label = create_label(message)
        message_label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        row_layout = create_row_layout(icon_label, message_label)
        row_layout.setStretchFactor(message_label, 1)
        if button is None:
            row_layout.setAlignment(icon_label, Qt.AlignmentFlag.AlignTop)
        else:
            row_layout.addWidget(button)

        row_widget = QWidget()
        row_widget.setLayout(row_layout)
        self.layout().addWidget(row_widget)
        self.show()

    def clear(self) -> None:
        self._messages.clear()
        while item := self.layout().takeAt(0):
            item.widget().hide()
            item.widget().deleteLater()
        self.hide()
