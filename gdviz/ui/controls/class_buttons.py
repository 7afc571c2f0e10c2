"""The class that a click places, and adding and removing classes."""

from collections.abc import Callable
from functools import lru_cache, partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton

from gdviz.common.limits import MAX_CLASSES
from gdviz.pictures.examples import class_marker
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import button, plain_tip
from gdviz.ui.controls.choices import Choice, Option
from gdviz.ui.controls.form import Form
from gdviz.ui.drawing.marks import sprite
from gdviz.ui.style.theme import Theme


class ClassButtons(Form):
    """A button for each class, or a list where there is no room for them."""

    def __init__(
        self,
        context: Context,
        chosen: Callable[[int], object],
        add: Callable[[], object],
        remove: Callable[[], object],
    ) -> None:
        super().__init__(context, across=True, spacing=2)
        self._chosen, self._add_class, self._remove_class = chosen, add, remove

    def width_for(self, classes: int) -> int:
        """As buttons."""
        return self.context.theme.px(26) * (classes + 1 + (classes > 2))

    def show_classes(self, names: tuple[str, ...], label: int, *, as_list: bool) -> None:
        theme = self.context.theme
        with self:
            if as_list:
                listed = [Option(k, n[:10], icon=_icon(k, theme)) for k, n in enumerate(names)]
                build = partial(Choice, "Class to place", self._chosen, compact=True)
                self.add("list", build).offer(listed, label)
            else:
                for k, name in enumerate(names):
                    one = self.add(f"{k} {name} {theme.dark}", partial(self._button, k, name))
                    one.setChecked(k == label)
            if len(names) > 2:
                self.button("Remove this class and its points", "−", self._remove_class, role="")
            if len(names) < MAX_CLASSES:
                self.button("Add a class", "+", self._add_class, role="")

    def _button(self, label: int, name: str) -> QToolButton:
        one = button("", partial(self._chosen, label), "class", f"Class to place: {name}")
        one.setCheckable(True)
        one.setToolTip(plain_tip(one.accessibleName()))
        one.setIcon(_icon(label, self.context.theme))
        return one


@lru_cache(maxsize=4 * MAX_CLASSES)
def _icon(label: int, theme: Theme) -> QIcon:
    return QIcon(sprite(class_marker(label, 48), theme, 1.0))
