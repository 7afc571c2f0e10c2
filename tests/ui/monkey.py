"""Random sequences of everything a user can do.

A long session, with memory: `uv run python -m tests.ui.monkey ACTIONS [SEED]`.
The 3D view needs a display, so to include it set QT_QPA_PLATFORM=xcb and use `xvfb-run`.
For memory as the `gdviz` command uses it on Linux, set MALLOC_ARENA_MAX=1.
"""

import gc
import os
import random
import re
import sys
import tempfile
import warnings
from itertools import count
from pathlib import Path
from time import monotonic

import numpy as np
import pytest
from PySide6.QtCore import (
    QEvent,
    QMimeData,
    QPoint,
    QPointF,
    Qt,
    QTimer,
    QUrl,
    qInstallMessageHandler,
)
from PySide6.QtGui import (
    QDropEvent,
    QKeySequence,
    QNativeGestureEvent,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

import gdviz
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import read_deck
from gdviz.scene.edits import with_view
from gdviz.scene.first import welcome_scene
from gdviz.scene.scene import Deck
from gdviz.ui.controls.form import Section
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.controls.range_box import RangeBox
from gdviz.ui.controls.slider import Slider
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.launch.app import application, open_window
from tests.ui.driver import LEFT, RIGHT, Driver, type_in, wait

NUMBERS = ("0", "1", "2", "7", "0.5", "0.99", "1e-9", "1e9", "1e150", "1e-300", "-1", "abc", "300")
FORMULAS = ("x", "sqrt(x)+y^2", "log(x y)", "1/x", "exp(x^2+y^2)", "3", "max(x,y)", "x^", "-x^2")
LAYERS = ("1", "3", "4, 4", "2 2 2", "20", "64,64,64,64", "65", "0", "", "x", "1," * 9, "8; 3")
RANGES = ("-1 to 1", "0 1e-9", "-1e200, 1e200", "5 to -5", "2 2", "1", "a b", "1e300 1e308")
WORDS = (
    "",
    "Week 3",
    "<b>&amp;",
    "$a_1^2$ and *so*",
    "$$\\frac{1}{$$",
    "a/b: c?",
    "1, 2",
    "0.1 " * 9,
)
KEYS = ("Tab", "Shift+Tab", "Up", "Down", "Left", "Right", "Return", "Esc", "Del", "7", "Ctrl+A")
TABLES = (
    "x,y\n0,1\n1,3\n2,4\n3,8",
    "a;b;kind\n1,5;2;cat\n0,5;1;dog\n2;;cat\n3;0,1;hen\n1;1;dog\n4;2;hen",
    "town\tday\tsize\tprice\nA\t1/2/2020\t1,000\t3\nB\t3/4/2020\t2,500\t5\nA\t5/6/2020\t1,200\t4",
    "+1 1:0.5 3:2\n-1 2:1\n+1 1:1 2:1e150\n-1 3:-1",
    "[[1, 2], [3, 4], [5, 7]]",
    "no table at all",
)
TOUCHES = ("point", "click", "click", "double-click", "drag", "wheel")
FILLED = ("Open recent", "Recover unsaved work", "Open a lesson", "Present on")
ON_A_POINT = ("Relabel the point under the pointer", "Delete the point under the pointer")
FORWARD = "Forward: play, reveal, next scene"
RESTYLING = ("Dark theme", "Larger text", "Smaller text", "Usual text size", "Present")
MOST_WORK = 40_000  # steps × rows, so that a session covers many scenes and not a few long ones
LONGEST_EXPORT_MS = 3000
PATIENCE = 20  # seconds
NO_BUTTON, NO_KEY = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


def pinch(plot, at, by):
    kind, pad = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        plot.viewport(), QNativeGestureEvent(kind, pad, 2, at, at, at, by, QPointF())
    )


def close_popup():
    if popup := QApplication.activePopupWidget():
        popup.close()


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.document = user, user.window, user.document
        self.random, self.folder, self.log = random.Random(seed), folder, []
        self.front, self.file_numbers = self.window, count()
        self.in_window = {
            self.choose: 22, self.command: 22, self.use_plot: 18, self.push: 14, self.slide: 8,
            self.type_number: 8, self.zoom: 3, self.type_formula: 2, self.type_cell: 2,
            self.undo_and_redo: 3, self.save_and_reopen: 0.4, self.open_lesson: 0.6,
            self.resize: 0.3, self.compare: 3, self.switch_model: 1.5, self.type_layers: 2,
            self.change_classes: 2, self.drag_line: 3, self.type_range: 1.5, self.pinch: 1.5,
            self.open_more: 1, self.use_pen: 1, self.touch: 6, self.press_keys: 3,
            self.use_menu: 2, self.open_dialog: 1, self.edit_deck: 0.3, self.bring_table: 0.4,
            self.click_through: 1, self.point_at_example: 1.5,
        }  # fmt: skip
        self.in_dialog = {
            self.choose: 4, self.push: 2, self.type_number: 1, self.type_words: 2, self.touch: 2,
            self.press_keys: 1, self.leave_dialog: 2,
        }  # fmt: skip
        # A button's menu runs an event loop of its own, which only a timer can end.
        self.popup_closer = QTimer(self.window, interval=100, timeout=close_popup)
        self.popup_closer.start()

    def act(self):
        self.front = self.frontmost()
        weights = self.in_window if self.front is self.window else self.in_dialog
        if isinstance(self.front, QFileDialog):  # its buttons would reach the user's own files
            weights = {self.name_file: 1}
        [action] = self.random.choices(list(weights), list(weights.values()))
        self.log.append((action.__name__, action()))
        del self.log[:-20]
        close_popup()
        wait(self.random.choice((0, 0, 0, 2, 10)))
        scene = self.document.scene
        objective = scene.problem.objective()
        rows = objective.examples * (1 + objective.dimension // 100)
        if scene.fit and (network := scene.fit.network) and network.init_scale and not scene.start:
            assert scene.starting_weights(objective).any()
        if scene.steps * (1 + rows // 50) > MOST_WORK or scene.steps > 3000:
            self.document.edit(lambda scene: scene.replace(steps=50))

    def settle(self):
        """A sweep or the like is many runs, and may rightly take minutes. That is cut short."""
        wait(1)
        scheduler, late = self.window.scheduler, monotonic() + PATIENCE
        self.user.until(lambda: scheduler.settled or monotonic() > late)
        if slow := [work.name for work in self.user.frame.results.deferred if work.long]:
            print(f"Cut short after {PATIENCE} s: {slow}", flush=True)
            self.document.edit(lambda scene: with_view(scene, sweep="").replace(steps=2))
        self.user.settle()

    def frontmost(self):
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        if modal := [dialog for dialog in dialogs if dialog.isModal()]:
            return modal[-1]
        return self.random.choice([self.window, *dialogs * 3])

    def visible(self, kind):
        found = [w for w in self.front.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(found) if found else None

    def named(self, name):
        # `findChildren(QWidget)` would keep a Python object for each of Qt's own inner widgets.
        shown = filter(QWidget.isVisible, QApplication.allWidgets())
        return next((widget for widget in shown if widget.accessibleName() == name), None)

    def spot(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def choose(self):
        if (choice := self.visible(QComboBox)) and choice.count():
            index = self.random.randrange(choice.count())
            if choice.model().item(index).isEnabled():
                text = choice.accessibleName(), choice.itemText(index)
                choice.setCurrentIndex(index)
                return text
        return None

    def command(self):
        text, action = self.random.choice(list(self.window.commands.by_text.items()))
        slow = text in RESTYLING or text.endswith("…") or text in ("Copy figure", "About gdviz")
        if text != "Quit" and (not slow or self.random.random() < 0.1):
            action.trigger()
        return text

    def use_menu(self):
        """One of those that are filled as they open, such as the slices and the recent files."""
        menus = [self.window.card_grid.surface.slice_menu]
        menus += [m for m in self.window.top_bar.menus.findChildren(QMenu) if m.title() in FILLED]
        menu = self.random.choices(menus, [10] + [1] * len(FILLED))[0]
        if menu is menus[0] and not menu.parent().isVisible():
            return None
        menu.aboutToShow.emit()
        actions = [a for m in (menu, *menu.findChildren(QMenu)) for a in m.actions()]
        text = (action := self.random.choice(actions)).text()
        action.trigger()
        return text

    def click_through(self):
        """Goes on stage or off it, and works the clicker there."""
        presenter, commands = self.window.presenter, self.window.commands.by_text
        if presenter.active or self.random.random() < 0.4:
            commands["Present"].trigger()
        for _ in range(clicks := self.random.randrange(8)):
            commands[self.random.choice((FORWARD, FORWARD, "Back"))].trigger()
            wait(self.random.choice((0, 10)))
        return presenter.active, clicks

    def open_dialog(self):
        commands = self.window.commands.by_text
        text = self.random.choice([text for text in commands if text.endswith("…")])
        commands[text].trigger()
        return text

    def edit_deck(self):
        self.window.commands.by_text["Edit the deck and notes…"].trigger()

    def leave_dialog(self):
        title = self.front.windowTitle()
        self.front.accept() if self.random.random() < 0.8 else self.front.reject()
        return title

    def name_file(self):
        dialog = self.front
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / f"file {next(self.file_numbers)}.{dialog.defaultSuffix()}"
            QTimer.singleShot(LONGEST_EXPORT_MS, self.window, self.window.dialogs.exporter.cancel)
        else:
            path = self.random.choice([self.table_file(), *sorted(self.folder.glob("file *"))])
        dialog.fileSelected.emit(str(path))
        dialog.reject()
        return dialog.windowTitle(), path.name

    def table_file(self):
        (path := self.folder / "table.txt").write_text(self.random.choice(TABLES))
        return path

    def bring_table(self):
        way, table = self.random.choice(("paste", "drop", "drop a file")), QMimeData()
        if way == "drop a file":
            table.setUrls([QUrl.fromLocalFile(self.table_file())])
        else:
            table.setText(self.random.choice(TABLES))
        if way == "paste":
            QApplication.clipboard().setText(table.text())
            self.window.commands.by_text["Paste a table…"].trigger()
        else:
            copy = Qt.DropAction.CopyAction
            self.window.dropEvent(QDropEvent(QPointF(), copy, table, NO_BUTTON, NO_KEY))
        return way, table.text()[:12]

    def touch(self):
        """Whatever is at some place: a run's card, a table's row, a link, a tile, the 3D view."""
        at = self.spot(self.front)
        if not (widget := self.front.childAt(at)):
            return None
        at, how = widget.mapFrom(self.front, at), self.random.choice(TOUCHES)
        touched = type(widget).__name__, type(widget.parent()).__name__, how, at
        QTest.mouseMove(widget, at)
        if how == "click":
            QTest.mouseClick(widget, LEFT, pos=at)
        elif how == "double-click":
            QTest.mouseDClick(widget, LEFT, pos=at)
            QTest.mouseRelease(widget, LEFT, pos=at)
        elif how == "drag" and self.front is self.window:  # a list would start a drag and drop
            self.user.drag_pixels(widget, at, self.spot(widget))
        elif how == "wheel":
            QApplication.sendEvent(widget, self.wheel(at))
        return touched

    def press_keys(self):
        self.front.activateWindow()
        key = self.random.choice(KEYS)
        QTest.keySequence(self.front.focusWidget() or self.front, QKeySequence(key))
        return key

    def type_words(self):
        if box := self.visible(self.random.choice((QLineEdit, QLineEdit, QPlainTextEdit))):
            box.setFocus()
            box.selectAll()
            QTest.keyClicks(box, text := self.random.choice(WORDS + NUMBERS))
            return box.accessibleName(), text
        return None

    def push(self):
        button = self.visible(QAbstractButton)
        if button and not (isinstance(button, QToolButton) and button.menu()):
            name = button.accessibleName()
            if "resenter" not in name or self.random.random() < 0.1:
                button.click()
            return name
        return None

    def use_plot(self):
        if plot := self.visible(Plot):
            spots = [self.spot(plot) for _ in range(self.random.choice((1, 1, 2, 4)))]
            QTest.mouseMove(plot.viewport(), spots[0])
            if len(spots) == 1:
                QTest.mouseClick(plot.viewport(), self.random.choice((LEFT, RIGHT)), pos=spots[0])
                return plot.objectName(), spots
            fit = self.document.scene.problem
            on_points = plot.objectName() == "data_view" and isinstance(fit, gdviz.Fit)
            if on_points and len(fit.data) and fit.data.width == 2:
                spots[0] = self.example_in(plot)
            self.user.drag_pixels(plot.viewport(), *spots)
            return plot.objectName(), spots
        return None

    def wheel(self, at):
        at, turn = QPointF(at), QPoint(0, self.random.choice((-120, 120, -3000, 3000)))
        phase = self.random.choice((Qt.ScrollPhase.NoScrollPhase, Qt.ScrollPhase.ScrollUpdate))
        return QWheelEvent(at, at, QPoint(), turn, NO_BUTTON, NO_KEY, phase, False)

    def zoom(self):
        if plot := self.visible(Plot):
            plot.wheelEvent(event := self.wheel(self.spot(plot)))
            return plot.objectName(), event.angleDelta().y()
        return None

    def pinch(self):
        if plot := self.visible(Plot):
            at, by = QPointF(self.spot(plot)), self.random.choice((-2, -0.2, 0.2, 5))
            pinch(plot, at, by)
            return plot.objectName(), by
        return None

    def type_range(self):
        if plot := self.visible(Plot):
            at = self.random.choice((QPoint(3, 30), QPoint(plot.width() // 2, plot.height() - 3)))
            QTest.mouseDClick(plot.viewport(), LEFT, pos=at)
            QTest.mouseRelease(plot.viewport(), LEFT, pos=at)
            if box := self.visible(RangeBox):
                type_in(box, text := self.random.choice(RANGES))
                return plot.objectName(), text
        return None

    def switch_model(self):
        name = self.random.choice(("Model: linear", "Model: network", "Model: network"))
        if half := self.named(name):
            half.click()
        return name

    def type_layers(self):
        if box := self.named("Layers"):
            type_in(box, text := self.random.choice(LAYERS))
            return text
        return None

    def change_classes(self):
        text = self.random.choice(("Add a class", "Add a class", "Remove the chosen class"))
        for _ in range(times := self.random.choice((1, 1, 9))):
            self.window.commands.by_text[text].trigger()
        return text, times

    def point_at_example(self):
        plot, fit = self.user.view("data_view"), self.document.scene.fit
        if plot.isVisible() and fit and len(fit.data) and fit.data.width == 2:
            QTest.mouseMove(plot.viewport(), self.example_in(plot))
            self.window.commands.by_text[text := self.random.choice(ON_A_POINT)].trigger()
            return text
        return None

    def example_in(self, plot):
        pixel = plot.mapping.pixels(self.random.choice(self.document.scene.fit.data.x))
        return QPoint(*np.clip(pixel, 1, 5000).astype(int).tolist())

    def drag_line(self):
        plot = self.user.view("data_view")
        if plot.isVisible() and (line := plot.hand.line()) and line.exists:
            with np.errstate(all="ignore"):
                pixel = np.nan_to_num(plot.mapping.pixels(self.random.choice(line.handles())))
            grip = QPoint(*np.clip(pixel, 1, 5000).astype(int).tolist())
            self.user.drag_pixels(plot.viewport(), grip, self.spot(plot), self.spot(plot))
            return grip
        return None

    def use_pen(self):
        if (pen := self.window.pen).isVisible():
            self.user.drag_pixels(pen, *(self.spot(pen) for _ in range(3)))

    def open_more(self):
        links = [b for b in self.window.findChildren(QToolButton) if b.text() == "More ▸"]
        for link in filter(QToolButton.isVisible, links):
            link.click()

    def slide(self):
        if slider := self.visible(Slider):
            name = slider.accessibleName()
            self.user.drag_pixels(slider, self.spot(slider), self.spot(slider))
            return name
        return None

    def type_number(self):
        if box := self.visible(NumberBox):
            name, text = box.accessibleName(), self.random.choice(NUMBERS)
            type_in(box, text)
            return name, text
        return None

    def type_formula(self):
        if box := self.named("Formula"):
            type_in(box, text := self.random.choice(FORMULAS))
            return text
        return None

    def type_cell(self):
        if (table := self.user.view("table_view")) and table.isVisible():
            model, text = table.model(), self.random.choice(NUMBERS)
            cell = [self.random.randrange(n) for n in (model.rowCount(), model.columnCount())]
            model.setData(model.index(*cell), text)
            if self.random.random() < 0.3:
                table.selectRow(cell[0])
                QTest.keyClick(table, Qt.Key.Key_Delete)
            return cell, text
        return None

    def undo_and_redo(self):
        def content():
            return [scene.replace(view=gdviz.View()) for scene in self.document.scenes]

        before = content()
        if self.document.edit(lambda scene: scene.replace(seed=scene.seed + 1)):
            self.document.undo()
        assert content() == before
        depth = min(self.random.randrange(1, 6), len(self.document.history.past))
        for travel in [self.document.undo] * depth + [self.document.redo] * depth:
            travel()
        assert content() == before

    def save_and_reopen(self):
        self.user.player.pause()
        path, deck = self.folder / "monkey.gdviz", self.document.state.deck
        self.window.filing.saver.save(path)
        self.settle()
        assert read_deck(path) == deck
        self.window.filing.open(path)

    def open_lesson(self):
        path = self.random.choice(list(lesson_paths().values()))
        self.window.filing.open(path)
        return path.name

    def resize(self):
        self.window.resize(*self.random.choice(((900, 560), (1024, 768), (1280, 720))))

    def compare(self):
        """What is drawn is what `gdviz.run` gives for the current scene."""
        self.user.player.pause()
        self.user.until(lambda: self.is_current() and self.user.frame.results.complete)
        self.user.until(lambda: not self.user.frame.results.request.dragging)  # it skips panes
        self.user.until(lambda: self.user.frame.results.complete)
        frame = self.user.frame
        if any(trace.failure for trace in frame.results.traces):
            with pytest.raises(gdviz.InputError):
                gdviz.run(self.document.scene)
            return
        expected = gdviz.run(self.document.scene)
        for trace, run in zip(frame.results.traces, expected.runs, strict=True):
            assert trace.status == run.status
            np.testing.assert_array_equal(trace.w, run.w)
        if frame.results.measure == "loss":
            for curve, run in zip(frame.results.curves, expected.runs, strict=True):
                slack = 1e-12 * np.nanmax(np.abs(run.loss), initial=0.0)
                np.testing.assert_allclose(curve.values, run.loss[curve.steps], 1e-6, slack)
        if frame.results.verdict and not frame.results.awaits("_full_verdict"):
            assert frame.results.verdict.text == expected.runs[frame.scene.selected].verdict.text
        assert frame.time == self.document.playhead

    def is_current(self):
        frame = self.user.frame
        # Writing a draft copies the playhead into the scene, which needs no new frame.
        shown, scene = (with_view(s, playhead=0) for s in (frame.scene, self.document.scene))
        return shown == scene and frame.time == self.document.playhead

    def widget_count(self):
        """On the first scene, with every view built and every discarded widget freed."""
        self.window.dialogs.close_all()
        if self.window.presenter.active:
            self.window.presenter.toggle()
        for section in self.window.findChildren(Section):
            section.expanded = False
        self.document.load(Deck((welcome_scene(),)))
        for card in self.window.card_grid.cards:
            for name in card.builders.keys() - {"3d"}:
                card.view(name)
        self.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return len(QApplication.allWidgets())


def print_unless_about_offscreen(kind, context, message):
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def megabytes():
    """Linux's count of the memory in use, now and at its peak."""
    status = Path("/proc/self/status")
    if not status.exists():
        return "memory unknown"
    sizes = dict(re.findall(r"(Vm\w+):\s*(\d+) kB", status.read_text()))
    return f"{int(sizes['VmRSS']) // 1024} MB now, peak {int(sizes['VmHWM']) // 1024} MB"


def main(actions, seed=0):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as home:
        os.environ["GDVIZ_HOME"] = home
        application()
        qInstallMessageHandler(print_unless_about_offscreen)
        window = open_window(Deck((welcome_scene(),)))
        window.show()
        monkey, faults = Monkey(Driver(window).settle(), seed, Path(home)), set()

        def report(kind, error, trace):
            if repr(error)[:60] not in faults:
                faults.add(repr(error)[:60])
                sys.__excepthook__(kind, error, trace)
                print("after", monkey.log[-5:], flush=True)

        sys.excepthook = report
        for done in range(1, actions + 1):
            try:
                monkey.act()
            except Exception:
                report(*sys.exc_info())
            if done % 2500 == 0:
                widgets = monkey.widget_count()
                print(f"{done:,} actions: {megabytes()}, {widgets} widgets", flush=True)
        window.close()
    return len(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
