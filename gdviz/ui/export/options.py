"""The dialogs that ask what a figure or an animation should be."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QDialog, QFormLayout, QSpinBox, QWidget

from gdviz.common.errors import InputError
from gdviz.scene.layout import possible_panes
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import label, row
from gdviz.ui.controls.choices import Choice, Option, options
from gdviz.ui.controls.dialogs import OkAndCancel
from gdviz.ui.export.encoders import why_no_mp4
from gdviz.ui.export.figure import LARGEST_SIDE, MOST_FRAMES, SMALLEST_SIDE, Figure

CLIPBOARD = ""  # as an ending

_VIEWS = {
    "all": "All views",
    "data": "Data",
    "network": "Network",
    "surface": "Loss surface",
    "convergence": "Convergence",
    "explain": "Explanation",
}
_FIGURES = {".png": "PNG", ".svg": "SVG (vector)", ".pdf": "PDF (vector)", CLIPBOARD: "Clipboard"}
_THEMES = options({False: "Light", True: "Dark"})


class PictureDialog(QDialog):
    """Calls `chosen` with a file's ending and a figure."""

    def __init__(
        self,
        context: Context,
        parent: QWidget,
        chosen: Callable[[str, Figure], object],
        *,
        animated: bool,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export animation" if animated else "Export figure")
        self._animated = animated
        self._form = form = QFormLayout(self)
        scene, usual = context.document.scene, Figure()
        views = [o for o in options(_VIEWS) if o.value in ("all", *possible_panes(scene))]
        films = [Option(".gif", "GIF"), Option(".mp4", "MP4", why_no_mp4())]
        self._width = self._count("Width", SMALLEST_SIDE, LARGEST_SIDE, usual.size[0])
        self._height = self._count("Height", SMALLEST_SIDE, LARGEST_SIDE, usual.size[1])
        self._scale = self._count("Scale", 10, 3200, 100 if animated else 200)
        self._scale.setSuffix("%")
        self._scale.setSingleStep(50)
        self._frames = self._count("Most frames", 2, MOST_FRAMES, usual.frames)
        self._outcome = label(role="hint", wrap=True)
        self._outcome.setMinimumWidth(context.theme.px(280))
        self._outcome.setAccessibleName("Result")
        self._buttons = OkAndCancel(self, "Export")
        self._view = self._choice("View", views, scene.view.maximized)
        self._format = self._choice("Format", films if animated else options(_FIGURES), None)
        self._dark = self._choice("Theme", _THEMES, context.theme.dark)
        form.addRow("Size", row(self._width, label("×"), self._height, None))
        form.addRow("Scale", self._scale)
        form.addRow("Most frames", self._frames)
        form.setRowVisible(self._frames, animated)
        form.addRow(self._outcome)
        form.addRow(self._buttons)
        self.accepted.connect(lambda: chosen(self._format.value, self._figure()))
        self._review()

    def _choice(self, name: str, offered: Sequence[Option], value: Any) -> Choice:
        choice = Choice(name, lambda _: self._review())
        choice.offer(offered, next((o for o in offered if o.value == value), offered[0]).value)
        self._form.addRow(name, choice)
        return choice

    def _count(self, name: str, low: int, high: int, value: int) -> QSpinBox:
        box = QSpinBox(minimum=low, maximum=high)
        box.setValue(value)
        box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        box.setAccessibleName(name)
        box.valueChanged.connect(self._review)
        return box

    @property
    def _is_vector(self) -> bool:
        return self._format.value in (".svg", ".pdf")

    def _figure(self) -> Figure:
        size, scale = (self._width.value(), self._height.value()), self._scale.value() / 100
        view, dark, frames = self._view.value, self._dark.value, self._frames.value()
        return Figure(view, size, 1.0 if self._is_vector else scale, None, dark, frames)

    def _review(self) -> None:
        figure, refusal = self._figure(), ""
        try:
            figure.require_pixels_fit(animated=self._animated)
        except InputError as error:
            refusal = str(error)
        pixels = "{:,} × {:,} pixels".format(*figure.pixels)
        self._outcome.setText(refusal or ("Sharp at any size" if self._is_vector else pixels))
        self._buttons.ok.setEnabled(not refusal)
        self._form.setRowVisible(self._scale, not self._is_vector)
