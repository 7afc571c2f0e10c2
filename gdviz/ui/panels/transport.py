"""Play, step and scrub; the budget, the clock, the speed and the seed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout

from gdviz.pictures.frame import Frame
from gdviz.scene.edits import with_clock
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import Check, IconButton, Steady, fill
from gdviz.ui.controls.choices import Choice, Option, options
from gdviz.ui.controls.guides import Guides
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.controls.slider import Slider
from gdviz.ui.keys import hint
from gdviz.ui.panels.kept_strip import KeptStrip
from gdviz.ui.playback.player import Player

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 300, 1000, 10_000, 100_000)

_SCRUB_POSITIONS = 1_000_000


class Transport(QFrame):
    def __init__(self, context: Context, player: Player, guides: Guides) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._context, self._player = context, player
        self._document = document = context.document
        self.play = IconButton(context, "play", "Play or pause (Space)", player.toggle, 18)
        self.play.setProperty("role", "play")
        self.scrubber = Slider(context, "Playhead")
        self.scrubber.valueChanged.connect(self._scrub)
        self._time, self._shown = Steady(), 0
        self.steps = NumberBox("Number of steps", self._set_steps, whole=True, characters=8)
        self.steps.refused.connect(document.refused)
        self._clock = Choice("Clock: what the race is timed in", self._set_clock, compact=True)
        self._speed = Choice("Speed", lambda speed: document.set_view(speed=speed), compact=True)
        self._reseed = IconButton(context, "dice", "Reseed the random draws (R)", self.reseed)
        self._predict = Check(
            "Hide future",
            lambda hide: document.set_view(hide_future=hide),
            "Hides what is still to come, so that a class can predict it (H)",
        )
        restart = f"Restart ({hint('Home')})"
        before = (
            IconButton(context, "restart", restart, lambda: document.seek(0)),
            IconButton(context, "back", "Step back (←)", lambda: player.step(-1)),
        )
        forward = IconButton(context, "forward", "Step forward (→)", lambda: player.step(1))
        after = self.steps, self._clock, self._speed, self._reseed, self._predict
        self._at_desk = (*before, forward, self.steps, self._clock, self._speed, self._predict)
        self.kept = KeptStrip(context, guides)
        parts = (*before, self.play, forward, self.scrubber, self._time, *after, self.kept)
        self._layout = layout = fill(QHBoxLayout(self), *parts, spacing=7)
        layout.setStretchFactor(self.scrubber, 1)
        layout.setAlignment(self.kept, Qt.AlignmentFlag.AlignVCenter)
        document.sync_due.connect(self.sync)
        context.restyled.connect(self._restyle)
        player.toggled.connect(lambda: self.play.set_shape("pause" if player.playing else "play"))
        self._restyle()

    def reseed(self) -> None:
        self._document.edit(lambda scene: scene.replace(seed=(scene.seed + 1) % 2**63))

    def change_speed(self, by: int) -> None:
        ladder: list[float | None] = [*SPEEDS, None]
        speed = self._document.scene.view.speed
        slower = sum(rung < speed for rung in SPEEDS) if speed else len(SPEEDS)
        place = slower + by - (by > 0 and speed not in ladder)
        self._document.set_view(speed=ladder[min(max(place, 0), len(SPEEDS))])

    def sync(self) -> None:
        scene = self._document.scene
        speed, is_fit = scene.view.speed, scene.fit is not None
        self.steps.show_value(scene.steps)
        clocks = {"steps": "steps", "examples": "examples"} if is_fit else {scene.clock: "steps"}
        self._clock.offer(options(clocks), scene.clock)
        speeds = [Option(s, f"{s:,g} / s") for s in sorted({*SPEEDS, speed or 1})]
        self._speed.offer([*speeds, Option(None, "fastest")], speed)
        self._predict.show_value(scene.view.hide_future)
        staged = self._context.presenting
        self._reseed.setVisible(is_fit and not staged)
        widest = self._reading(scene.steps).replace("1", "0")
        self._time.make_room_for(widest + "  " * staged)

    def _restyle(self) -> None:
        staged, px = self._context.presenting, self._context.theme.px
        for part in self._at_desk:
            part.setVisible(not staged)
        self.kept.setVisible(staged)
        margins = (px(28), px(2), px(14), px(2)) if staged else (10, 5, 12, 5)
        self._layout.setContentsMargins(*margins)
        side = Qt.AlignmentFlag.AlignLeft if staged else Qt.AlignmentFlag.AlignRight
        self._time.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        self._time.setText(self._reading(self._shown))
        self.sync()

    def present(self, frame: Frame) -> None:
        steps, results = frame.scene.steps, frame.results
        positions = min(steps, _SCRUB_POSITIONS)
        self._shown = frame.time
        self._time.setText(self._reading(frame.time))
        if not self.scrubber.isSliderDown():
            self.scrubber.show_position(frame.time * positions // max(steps, 1), positions)
        self.scrubber.decorate(
            buffered=None if results.ended else results.frontier * positions // max(steps, 1)
        )

    def _reading(self, time: int) -> str:
        scene = self._document.scene
        if self._context.presenting:
            return f"step {time:,}" if scene.clock == "steps" else f"{time:,} examples"
        return f"{'step ' * (scene.clock == 'steps')}{time:,} of"

    def _scrub(self, position: int) -> None:
        self._player.pause()
        self._document.seek(
            position * self._document.scene.steps // max(self.scrubber.maximum(), 1)
        )

    def _set_steps(self, steps: float) -> None:
        self._document.edit(lambda s: s.replace(steps=steps), series=self.steps)

    def _set_clock(self, clock: str) -> None:
        self._document.edit(with_clock, clock)
