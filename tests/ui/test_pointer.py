"""A drag reaches its widget one move a frame, and loses neither end."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from gdviz.scene.edits import with_run
from gdviz.ui.playback.pointer import Pointer
from tests.ui.driver import LEFT


class Pad(QWidget):
    def __init__(self):
        super().__init__()
        self.seen, self.pointer = [], Pointer(self)
        self.installEventFilter(self.pointer)

    def mouseMoveEvent(self, event):
        self.seen.append(event.position().x())
        self.pointer.asked()

    def mouseReleaseEvent(self, event):
        self.seen.append("released")

    def sweep(self):
        QTest.mousePress(self, LEFT, pos=QPoint(1, 5))
        for x in range(2, 200):
            QTest.mouseMove(self, QPoint(x, 5))


def test_a_burst_of_moves_starts_at_once_and_ends_where_the_pointer_did(qtbot):
    qtbot.addWidget(pad := Pad())
    pad.sweep()
    QTest.mouseRelease(pad, LEFT, pos=QPoint(199, 5))
    assert pad.seen[0] == 2 and pad.seen[-2:] == [199, "released"] and len(pad.seen) < 50


def test_the_last_move_arrives_even_if_the_worker_never_answers(qtbot):
    qtbot.addWidget(pad := Pad())
    pad.sweep()
    qtbot.waitUntil(lambda: pad.seen[-1] == 199)
    QTest.mouseRelease(pad, LEFT, pos=QPoint(199, 5))


def test_the_words_catch_up_with_a_hand_that_rests(user):
    document, card = user.document, user.window.card_grid.explain
    document.set_dragging(True)
    for step_size in (1.1, 1.2, 400.0):
        document.edit(lambda scene, a=step_size: with_run(scene, 0, step_size=a))
    user.settle()
    assert document.dragging and card.verdict.verdict.kind == "diverging"
    assert card.frame.scene == user.scene
