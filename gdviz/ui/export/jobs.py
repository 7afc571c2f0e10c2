"""Each export, written once for the window and the command line.

A job is a generator. It draws between its yields, on the GUI thread, and yields each piece of
slow work, which is run for it and whose result is sent back. Only its last piece touches the file.
"""

import io
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.files.atomic import write_bytes
from gdviz.live.moment import Moments
from gdviz.live.results import Request, Results
from gdviz.live.workbench import Workbench
from gdviz.pictures.frame import Frame
from gdviz.pictures.maths import to_svg
from gdviz.pictures.motion import times_across
from gdviz.scene.layout import shown_panes
from gdviz.scene.objective_latex import objective_latex
from gdviz.scene.scene import Scene
from gdviz.ui.export import vector
from gdviz.ui.export.encoders import Gif, Mp4, pixels_of, why_no_mp4
from gdviz.ui.export.figure import Figure
from gdviz.ui.export.slide import Slide

if TYPE_CHECKING:  # importing it loads OpenGL
    from gdviz.ui.views.three_d.view import TerrainView

T = TypeVar("T")
Job = Generator[Callable[[], Any], Any, T]

FLATTENED = "The surface is drawn as a map: 3D needs the window, and OpenGL."
_FINE_SURFACE = "_fine_grid", "_fine_map", "_fine_basins"
_SHORTEST_MS = 40  # of a frame
_REST_MS = 2000  # on an animation's last frame


def finish(job: Job[T]) -> T:
    """Do all of a job on this thread."""
    result = None
    with closing(job):
        while True:
            try:
                work = job.send(result)
            except StopIteration as end:
                return end.value
            result = work()


def to_file(
    scene: Scene, out: Path, figure: Figure, terrain: "TerrainView | None" = None
) -> Job[str]:
    """Ends with a remark for the user, or nothing."""
    ending = out.suffix.lower()
    if ending == ".mp4" and (reason := why_no_mp4()):
        raise InputError(reason)
    animated = ending in (".gif", ".mp4")
    if ending not in (".svg", ".pdf"):
        figure.require_pixels_fit(animated=animated)
    with closing(Slide(scene, figure, terrain, exact=not animated)) as slide:
        results = yield from computed(slide, figure)
        if animated:
            content = yield from _animated(slide, results, figure, ending)
        elif ending == ".png":
            content = yield partial(_png, slide.image())
        else:
            content = (vector.svg if ending == ".svg" else vector.pdf)(slide, figure.size)
    yield partial(write_bytes, out, content)
    return FLATTENED if slide.flattened else ""


def image(scene: Scene, figure: Figure, terrain: "TerrainView | None" = None) -> Job[QImage]:
    figure.require_pixels_fit(animated=False)
    with closing(Slide(scene, figure, terrain)) as slide:
        yield from computed(slide, figure)
        return slide.image()


def computed(slide: Slide, figure: Figure) -> Job[Results]:
    """Leaves the slide showing the figure's step."""
    scene, workbench = slide.scene, Workbench()
    if figure.step is not None and figure.step > scene.steps:
        raise InputError(f"step {figure.step:,} is past this scene's last, {scene.steps:,}")
    # The surface is sampled for the map's shape, which depends on how wide its numbers are.
    # That is settled first, so that the slow, fine surface is computed once.
    results = yield lambda: next(workbench.results(Request(scene)))
    slide.present(Frame(results, scene.view, 0, None))
    unseen = () if "surface" in shown_panes(scene) else _FINE_SURFACE
    for spared in (_FINE_SURFACE, _FINE_SURFACE, unseen):
        results = yield partial(workbench.finished, Request(scene, aspect=slide.aspect), spared)
        time = _usual_time(results) if figure.step is None else figure.step
        slide.present((yield partial(_frame_at, results, Moments(), min(time, scene.steps))))
    return results


def _usual_time(results: Results) -> int:
    """The saved playhead, or else the end, unless that would give away a hidden outcome."""
    view = results.scene.view
    if view.hide_future:
        return view.playhead if view.playhead < results.end else 0
    return view.playhead or results.end


def _frame_at(results: Results, moments: Moments, instant: float, glides: bool = False) -> Frame:
    scene, trace, time = results.scene, results.selected, int(instant)
    moment = moments.at(trace, trace.step_at(time, scene.clock), scene.view)
    rules = [line.latex for line in moment.lines if line.latex]
    for latex in (objective_latex(scene), *rules):
        checkpoint()
        to_svg(latex)  # so that drawing finds it typeset
    return Frame(
        results, scene.view, time, moment, holding=True, partway=instant % 1 if glides else None
    )


def _animated(slide: Slide, results: Results, figure: Figure, ending: str) -> Job[bytes]:
    end = results.end if figure.step is None else figure.step
    count = _frames(results.scene, end, figure.frames)
    times = times_across(results.scene.view, end, count).tolist()
    delay, moments = _delay(results.scene, end, count), Moments()

    def painted(time: float) -> Job[QImage]:
        slide.present((yield partial(_frame_at, results, moments, time, time < end)))
        return slide.image()

    samples = []
    for time in (0, times[len(times) // 8], end):  # these also settle the size of the type
        samples.append(pixels_of((yield from painted(time))))
    theme = slide.theme
    kept = (theme.card, theme.ink, theme.muted, theme.line, theme.positive, theme.negative)
    encoder: Gif | Mp4 = yield (
        partial(Gif, samples, (*kept, theme.good, theme.warning, theme.bad, *theme.runs))
        if ending == ".gif"
        else partial(Mp4, figure.pixels, delay)
    )
    for place, time in enumerate(times, 1):
        frame = yield from painted(time)
        lasts = _REST_MS if time == end else delay
        yield partial(_encode, encoder, frame, lasts, place / len(times))
    return (yield encoder.finish)


def _encode(encoder: Gif | Mp4, frame: QImage, milliseconds: int, done: float) -> None:
    checkpoint(done)
    encoder.add(pixels_of(frame), milliseconds)


def _frames(scene: Scene, end: int, most: int) -> int:
    """If there is room, a whole number for each step, so that every iterate has its own."""
    if end >= most:
        return most
    smooth = max(round(1000 / _SHORTEST_MS / (scene.view.speed or np.inf)), 1)
    return 1 + end * min(smooth, (most - 1) // max(end, 1))


def _delay(scene: Scene, end: int, frames: int) -> int:
    """Milliseconds a frame, in GIF's units of 10: the scene's speed, if that is watchable."""
    wanted = 1000 * end / max(frames - 1, 1) / (scene.view.speed or np.inf)
    slowest = 1000 if frames > end else 100
    return 10 * round(min(max(wanted, _SHORTEST_MS), slowest) / 10)


def _png(image: QImage) -> bytes:
    """By Pillow, which lets go of the GIL while it compresses."""
    size, content = (image.width(), image.height()), io.BytesIO()
    Image.frombytes("RGB", size, image.constBits(), "raw", "BGRX").save(content, "PNG")
    return content.getvalue()
