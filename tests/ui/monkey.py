"""Random sequences of everything a user can do.

A long session, with memory: `uv run python -m tests.ui.monkey ACTIONS [SEED]`.
"""

import gc
import os
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QToolButton

import gdviz
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import read_deck
from gdviz.scene.edits import with_view
from gdviz.scene.first import welcome_scene
from gdviz.scene.scene import Deck
from gdviz.ui.controls.choices import Choice
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.controls.range_box import RangeBox
from gdviz.ui.controls.slider import Slider
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.launch.app import application, open_window
from tests.ui.driver import LEFT, RIGHT, Driver, wait

NUMBERS = ("0", "1", "2", "7", "0.5", "0.99", "1e-9", "1e9", "1e150", "1e-300", "-1", "abc", "300")
FORMULAS = ("x", "sqrt(x)+y^2", "log(x y)", "1/x", "exp(x^2+y^2)", "3", "max(x,y)", "x^", "-x^2")
LAYERS = ("1", "3", "4, 4", "2 2 2", "20", "64,64,64,64", "65", "0", "", "x", "1," * 9, "8; 3")
RANGES = ("-1 to 1", "0 1e-9", "-1e200, 1e200", "5 to -5", "2 2", "1", "a b", "1e300 1e308")
RESTYLING = ("Dark theme", "Larger text", "Smaller text", "Usual text size", "Present")
MOST_WORK = 40_000  # steps × rows, so that a session covers many scenes and not a few long ones


def pinch(plot, at, by):
    kind, pad = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        plot.viewport(), QNativeGestureEvent(kind, pad, 2, at, at, at, by, QPointF())
    )


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.document = user, user.window, user.document
        self.random, self.folder, self.log = random.Random(seed), folder, []
        self.weights = {
            self.choose: 22, self.command: 22, self.use_plot: 18, self.push: 14, self.slide: 8,
            self.type_number: 8, self.zoom: 3, self.type_formula: 2, self.type_cell: 2,
            self.undo_and_redo: 3, self.save_and_reopen: 0.4, self.open_lesson: 0.6,
            self.resize: 0.3, self.compare: 3, self.switch_model: 1.5, self.type_layers: 2,
            self.change_classes: 2, self.drag_line: 3, self.type_range: 1.5, self.pinch: 1.5,
            self.open_more: 1,
            self.use_pen: 1,
        }  # fmt: skip

    def act(self):
        [action] = self.random.choices(list(self.weights), list(self.weights.values()))
        self.log.append((action.__name__, action()))
        del self.log[:-20]
        wait(self.random.choice((0, 0, 0, 2, 10)))
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        scene = self.document.scene
        objective = scene.problem.objective()
        rows = objective.examples * (1 + objective.dimension // 100)
        if scene.fit and (network := scene.fit.network) and network.init_scale and not scene.start:
            assert scene.starting_weights(objective).any()
        if scene.steps * (1 + rows // 50) > MOST_WORK or scene.steps > 3000:
            self.document.edit("Shorten", lambda scene: scene.replace(steps=50))

    def visible(self, kind):
        found = [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(found) if found else None

    def spot(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def choose(self):
        if choice := self.visible(Choice):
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
                pixel = np.clip(plot.mapping.pixels(self.random.choice(fit.data.x)), 1, 5000)
                spots[0] = QPoint(*pixel.astype(int).tolist())
            self.user.drag_pixels(plot.viewport(), *spots)
            return plot.objectName(), spots
        return None

    def zoom(self):
        if plot := self.visible(Plot):
            at, turn = QPointF(self.spot(plot)), self.random.choice((-120, 120, -3000, 3000))
            keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
            phase = self.random.choice((Qt.ScrollPhase.NoScrollPhase, Qt.ScrollPhase.ScrollUpdate))
            plot.wheelEvent(QWheelEvent(at, at, QPoint(), QPoint(0, turn), *keys, phase, False))
            return plot.objectName(), turn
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
                self.user.type_into(box.accessibleName(), text := self.random.choice(RANGES))
                return plot.objectName(), text
        return None

    def switch_model(self):
        name = self.random.choice((False, True, True))
        if (half := self.window.sidebar.model.network.switch.buttons[name]).isVisible():
            half.click()
        return name

    def type_layers(self):
        if self.window.sidebar.model.network.layers.isVisible():
            self.user.type_into("Layers", text := self.random.choice(LAYERS))
            return text
        return None

    def change_classes(self):
        text = self.random.choice(("Add a class", "Add a class", "Remove the chosen class"))
        for _ in range(times := self.random.choice((1, 1, 9))):
            self.window.commands.by_text[text].trigger()
        return text, times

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
            self.user.type_into(name, text)
            return name, text
        return None

    def type_formula(self):
        if self.window.sidebar.problem.formula.isVisible():
            self.user.type_into("Formula", text := self.random.choice(FORMULAS))
            return text
        return None

    def type_cell(self):
        if (table := self.user.view("table_view")) and table.isVisible():
            model, text = table.model(), self.random.choice(NUMBERS)
            cell = [self.random.randrange(n) for n in (model.rowCount(), model.columnCount())]
            model.setData(model.index(*cell), text)
            return cell, text
        return None

    def undo_and_redo(self):
        def content():
            return [scene.replace(view=gdviz.View()) for scene in self.document.scenes]

        before = content()
        if self.document.edit("Reseed", lambda scene: scene.replace(seed=scene.seed + 1)):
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
        self.user.settle()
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
        frame, expected = self.user.frame, gdviz.run(self.document.scene)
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
        self.document.load(Deck((welcome_scene(),)))
        for card in self.window.card_grid.cards:
            for name in card.builders.keys() - {"3d"}:
                card.view(name)
        self.user.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return len(QApplication.allWidgets())


def main(actions, seed=0):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["GDVIZ_HOME"] = home
        application()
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
                import resource  # not at the top: Windows has none

                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
                print(
                    f"{done:,} actions: peak {peak} MB, widgets {monkey.widget_count()}", flush=True
                )
        window.close()
    return len(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
