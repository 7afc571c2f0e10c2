"""The class that a click places, and adding and removing classes."""

from collections.abc import Callable
from functools import lru_cache, partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gdviz.common.limits import MAX_CLASSES
from gdviz.pictures.examples import class_marker
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import button, fill, plain_tip
from gdviz.ui.controls.choices import Choice, Option
from gdviz.ui.drawing.marks import sprite
from gdviz.ui.style.theme import Theme


class ClassButtons(QWidget):
    """A button for each class, or a list where there is no room for them."""

    def __init__(
        self,
        context: Context,
        chosen: Callable[[int], object],
        add: Callable[[], object],
        remove: Callable[[], object],
    ) -> None:
        super().__init__()
        self._context = context
        self._shown: object = None
        self.setAccessibleName("Classes to place")
        self.buttons = [button("", partial(chosen, k)) for k in range(MAX_CLASSES)]
        for one in self.buttons:
            one.setCheckable(True)
            one.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self._list = Choice("Class to place", chosen, compact=True)
        self._add = button("+", add, name="Add a class")
        self._remove = button("−", remove, name="Remove this class and its points")
        fill(QHBoxLayout(self), *self.buttons, self._list, self._remove, self._add, spacing=2)

    def width_for(self, classes: int) -> int:
        """As buttons."""
        return self._context.theme.px(26) * (classes + 1 + (classes > 2))

    def show_classes(self, names: tuple[str, ...], label: int, *, as_list: bool) -> None:
        theme = self._context.theme
        for k, one in enumerate(self.buttons):
            one.setChecked(k == label)
        if (names, label, as_list, theme) == self._shown:
            return
        self._shown = names, label, as_list, theme
        for k, one in enumerate(self.buttons):
            one.setVisible(k < len(names) and not as_list)
            one.setAccessibleName(f"Class to place: {names[k] if k < len(names) else k}")
            one.setToolTip(plain_tip(one.accessibleName()))
            one.setIcon(_icon(k, theme))
            one.setIconSize(QSize(theme.px(15), theme.px(15)))
        listed = [Option(k, name[:10], icon=_icon(k, theme)) for k, name in enumerate(names)]
        self._list.offer(listed, label)
        self._list.setVisible(as_list)
        self._add.setVisible(len(names) < MAX_CLASSES)
        self._remove.setVisible(len(names) > 2)


@lru_cache(maxsize=4 * MAX_CLASSES)
def _icon(label: int, theme: Theme) -> QIcon:
    return QIcon(sprite(class_marker(label, 48), theme, 1.0))
