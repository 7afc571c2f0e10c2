"""Plays a scene at every position of its dials, and keeps what its views draw."""

import gzip
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint, share_of_work
from gdviz.common.text import number
from gdviz.engine.surface import Extent
from gdviz.files.web.dials import Dials, Setting
from gdviz.files.web.gestures import moves_start, start_sliders
from gdviz.files.web.panes import panes_of
from gdviz.files.web.pool import SHADES, UNITS, Pool
from gdviz.live.landscape import is_principal, shown_window
from gdviz.live.moment import Moments, shown_explanation
from gdviz.live.results import Request, Results
from gdviz.live.workbench import Workbench
from gdviz.pictures.frame import Frame
from gdviz.scene.edits import with_view
from gdviz.scene.kept import kept_controls
from gdviz.scene.layout import shown_panes
from gdviz.scene.scene import Scene

_MOST_STOPS, _FAIR_STOPS, _LEAST_STOPS = 121, 36, 24
_SAMPLED_STOPS = 6
_WIDER = 2.5  # how much larger a frame is, on average, along a slider that adds units
_FIRST_SHARE = 0.15  # of the effort, for the scene as written
_EARLY = 1.7  # stops crowd toward the start, where most happens, by this power


@dataclass(frozen=True)
class Effort:
    """What one scene may take. These are counts, so that a deck always gives the same page."""

    variants: int
    drawings: int  # views × frames
    size: int  # compressed bytes
    work: float  # of the runs, in about nanoseconds


class Recording(NamedTuple):
    packed: bytes  # compressed JSON for resources/web/player.js
    drawings: int


FULL = Effort(variants=90, drawings=7000, size=900_000, work=2e9)
LIGHT_EFFORT = Effort(variants=12, drawings=900, size=150_000, work=3e8)


def usable_effort(scene: Scene) -> int:
    """Roughly how much of an effort it could use, beside other scenes."""
    panes = shown_panes(scene)
    frames = min(scene.steps, _MOST_STOPS) * (
        20 if kept_controls(scene) or moves_start(scene) else 1
    )
    return frames * (len(panes) + 2 * ("data" in panes) + 4 * ("network" in panes))


@np.errstate(all="ignore")
def record(scene: Scene, effort: Effort) -> Recording:
    if scene.view.surface == "3d":
        scene = with_view(scene, surface="map")
    recorder = _Recorder(scene, effort)
    plans = [trace.plan for trace in recorder.results.traces]
    with share_of_work(0, 0.15):
        as_written = recorder.first(_FIRST_SHARE)
    start = start_sliders(scene, recorder.window()) if moves_start(scene) else []
    with share_of_work(0.15, 0):
        dials = Dials(scene, plans, min(effort.variants, recorder.room()), effort.work, start)
    home, *others = dials.settings()
    with share_of_work(0.15, 0.85):
        variants = {home: as_written if others else recorder.first(1)}
    for done, setting in enumerate(others):
        if varied := dials.scene_at(setting):
            anew = any(not dial.symbol for dial, _ in dials.moved(setting))
            with share_of_work(0.15 + 0.85 * done / len(others), 0.85 / len(others)):
                try:
                    variants[setting] = recorder.next(varied, len(others) - done, anew=anew)
                except InputError:  # as past a limit: the player passes over this position
                    continue
    recording = {
        "units": UNITS,
        "shades": SHADES,
        "unit": "step" if scene.clock == "steps" else "examples",
        "speed": scene.view.speed,
        "playhead": scene.view.playhead,
        "hidden": scene.view.hide_future,
        "colors": [f"run{run.color or 0}" for run in scene.runs],
        "panes": [pane.description for pane in recorder.panes],
        "dials": [
            {key: getattr(dial, key) for key in ("name", "symbol", "run", "texts", "home")}
            | ({} if dial.axis is None else {"axis": dial.axis, "values": dial.values})
            for dial in dials.dials
        ],
        "together": dials.together,
        "variants": {_key(setting): frames for setting, frames in variants.items()},
        "pool": recorder.pool.items,
    }
    drawings = sum(map(len, variants.values())) * len(recorder.panes)
    return Recording(gzip.compress(msgspec.json.encode(recording), 7, mtime=0), drawings)


class _Recorder:
    """Gives each variant as many frames as what is left of the effort allows."""

    def __init__(self, scene: Scene, effort: Effort) -> None:
        """It draws a few frames, to learn how large they are."""
        self.pool, self._workbench, self._framing = Pool(), Workbench(), 0
        panes = panes_of(scene, self.pool)
        size = panes["surface"].description["size"] if "surface" in panes else None
        self.panes, self._aspect = list(panes.values()), size and size[0] / size[1]
        self._packer, self._packed = zlib.compressobj(4), 0
        self._bytes_left, self._frames_left = effort.size, effort.drawings / len(panes)
        self.results = self._results(scene, holding=False, trials=True)
        sample = _times(self.results, _SAMPLED_STOPS)
        ends, between = [sample[0], sample[-1]], sample[1:-1]
        with share_of_work(0, 0):
            # The bytes that a variant takes whatever its length, and those of each frame.
            self._setup = self._spend(self._frames(self.results, ends))
            self._each = self._spend(self._frames(self.results, between)) / max(len(between), 1) + 1
        only_runs = set(kept_controls(scene)) <= {"step", "momentum", "runs"}
        same_ground = only_runs and not is_principal(scene.view, self.results.objective)
        self._setup //= 10 if same_ground else 2

    def window(self) -> Extent:
        results = self.results
        return shown_window(results.scene.view, results.fitted, results.plane, self._aspect or 1)

    def room(self) -> int:
        """For how many variants of a fair length."""
        stops = min(self.results.scene.steps + 1, _FAIR_STOPS)
        scene = self.results.scene
        widens = scene.fit and scene.fit.network and "model" in kept_controls(scene)
        each = self._each * (_WIDER if widens else 1)
        by_size = self._bytes_left / (stops * each + self._setup)
        return int(min(by_size, self._frames_left / stops))

    def first(self, share: float) -> list[Any]:
        most = share * min(self._frames_left, self._bytes_left / self._each)
        frames = self._frames(self.results, _stops(self.results, most))
        self._each = self._spend(frames) / max(len(frames) - _SAMPLED_STOPS / 2, 1) + 1
        return frames

    def next(self, scene: Scene, to_go: int, *, anew: bool) -> list[Any]:
        self._framing += anew  # as another loss or scaling moves the minimum out of sight
        results = self._results(scene, holding=not anew, trials=False)
        affordable = (self._bytes_left / to_go - self._setup) / self._each
        frames = self._frames(results, _stops(results, min(self._frames_left / to_go, affordable)))
        each = max(self._spend(frames) - self._setup, 0) / len(frames)
        self._each += (each + 1 - self._each) / 3
        self.pool.forget()
        return frames

    def _results(self, scene: Scene, *, holding: bool, trials: bool) -> Results:
        request = Request(scene, 0, self._aspect or 4 / 3, self._framing, holding=holding)
        spared = [] if trials else ["_full_verdict"]
        spared += [] if self._aspect else ["_fine_grid", "_fine_map"]
        with share_of_work(0, 0):
            return self._workbench.finished(request, spared)

    def _frames(self, results: Results, times: list[int]) -> list[Any]:
        scene, moments, frames = results.scene, Moments(), []
        steps = [[trace.step_at(time, scene.clock) for time in times] for trace in results.traces]
        losses = [
            trace.losses(np.array(at, dtype=int))
            for trace, at in zip(results.traces, steps, strict=True)
        ]
        names, standing = self.pool.ref(scene.run_names), results.standing
        explanation = shown_explanation(scene.view, results.objective)
        wordless = explanation == "step" and "explain" not in shown_panes(scene)
        for place, time in enumerate(times):
            checkpoint(place / len(times))
            step = steps[scene.selected][place]
            moment = moments.at(results.selected, step, scene.view, wordless=wordless)
            frame = Frame(results, scene.view, time, moment)
            said = standing.said_at(time, reveals=frame.reveals) if standing else ""
            verdict = results.verdict if frame.reveals else None
            frames.append(
                {
                    "time": time,
                    "names": names,
                    "losses": [number(loss[place], 4) for loss in losses],
                    "hidden": not frame.reveals,
                    "goal": self.pool.ref(
                        [said, bool(said and standing and standing.time is not None)]
                    ),
                    "verdict": self.pool.ref(
                        [verdict.tone, verdict.headline, verdict.text] if verdict else []
                    ),
                    "panes": [pane.at(frame) for pane in self.panes],
                }
            )
        return frames

    def _spend(self, frames: list[Any]) -> int:
        """Counts frames that were just made against the effort, and gives their bytes."""
        items = self.pool.items
        new = msgspec.json.encode([items[self._packed :], frames])
        size = len(self._packer.compress(new) + self._packer.flush(zlib.Z_SYNC_FLUSH))
        self._packed = len(items)
        self._bytes_left -= size
        self._frames_left -= len(frames)
        return size


def _stops(results: Results, most: float) -> list[int]:
    """The times that the playhead can rest at: every step if there is room for that."""
    return _times(results, int(min(max(most, _LEAST_STOPS), _MOST_STOPS)))


def _times(results: Results, count: int) -> list[int]:
    scene = results.scene
    end = scene.steps if scene.view.hide_future else results.end  # or its length would tell
    shares = np.linspace(0, 1, count)
    spread = (end + 1.0) ** shares - 1 if scene.view.log_x else end * shares**_EARLY
    times = np.maximum(spread.round(), np.arange(count)).clip(0, end).astype(int)
    met = results.standing and results.standing.time
    return sorted({*times.tolist(), min(scene.view.playhead, end), min(met or 0, end)})


def _key(setting: Setting) -> str:
    return ",".join(map(str, setting))
