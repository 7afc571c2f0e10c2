"""The web page in a real browser, against what `gdviz.run` says."""

import re
import subprocess
import sys
from base64 import b64decode
from typing import get_args

import numpy as np
import pytest

import gdviz
from gdviz import Function, Goal, Run, Scene, View
from gdviz.cli import main
from gdviz.common.interrupt import Cancelled, watched_by
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import read_deck
from gdviz.files.web import dials, page, recording, write_page
from gdviz.files.web.gestures import needs_window
from gdviz.pictures import shapes
from gdviz.pictures.palette import DARK, LIGHT
from gdviz.scene.edits import with_problem, with_run, with_view
from gdviz.scene.scene import Deck
from tests.solvers.problems import data

RUNS = Run("gd", step_size=0.04), Run("momentum", step_size=0.02, beta=0.6)
VALLEY = Scene(
    Function("x^2 + 8y^2"), start=(-4, 1.5), steps=12, runs=RUNS, view=View(controls=("runs",))
)

# The colours on a small ring about a point: a marker covers it all, and a line does not.
RING = """(canvas, [x, y]) => {
    const { left, top, width, height, window: [[x0, x1], [y0, y1]] } = canvas.plotted;
    const across = left + (width * (x - x0)) / (x1 - x0);
    const down = top + (height * (y1 - y)) / (y1 - y0);
    const copy = new OffscreenCanvas(canvas.width, canvas.height)
        .getContext("2d", { willReadFrequently: true });
    copy.drawImage(canvas, 0, 0);
    return [[2.5, 0], [-2.5, 0], [0, 2.5], [0, -2.5]]
        .map(([u, v]) => [...copy.getImageData(across + u, down + v, 1, 1).data]);
}"""
EVERY_FRAME = """() => players.flatMap((one) => Object.keys(one.recording.variants).map((key) => {
    one.choose(key.split(",").filter(Boolean).map(Number));
    for (const place of [0, 1, Infinity]) one.goTo(place);
    return key;
})).length"""


def has_mark(tab, point, color):
    ring = np.array(tab.locator(".surface canvas").evaluate(RING, list(point)))[:, :3]
    return bool((np.abs(ring - list(bytes.fromhex(color[1:]))) < 12).all())


def slide(tab, name, position):
    slider = tab.get_by_role("slider", name=name, exact=True)
    slider.fill(str(position))
    return float(slider.get_attribute("aria-valuetext").removeprefix("step ").replace("−", "-"))


@pytest.mark.parametrize("name", lesson_paths())
def test_every_lesson_loads_and_draws_on_a_phone(show, monkeypatch, name):
    monkeypatch.setattr(dials, "_MOST_POSITIONS", 2)
    monkeypatch.setattr(recording, "_MOST_STOPS", 3)
    deck = read_deck(lesson_paths()[name])
    tab = show(*deck.scenes, title=deck.title, about=deck.about, width=390)
    assert tab.locator("figure.ready").count() == len(deck.scenes)
    assert tab.evaluate(EVERY_FRAME) > len(deck.scenes)
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert tab.locator("canvas:not([aria-label]), input:not([aria-label])").count() == 0


@pytest.mark.parametrize(("width", "palette"), [(1280, LIGHT), (390, DARK)], ids=["desk", "phone"])
def test_scrubbing_and_sliders_put_the_marks_where_the_runs_are(show, width, palette):
    tab = show(VALLEY, width=width, color_scheme="dark" if palette.dark else "light")

    def check(scene, place):
        step, runs = int(slide(tab, "Playhead", place)), gdviz.run(scene).runs
        assert step > 0
        for run, color in zip(runs, palette.runs, strict=False):
            assert has_mark(tab, run.w[step], color)
            assert not has_mark(tab, run.w[step - 1], color)
            assert f"loss {run.loss[step]:.4g}" in tab.locator("figcaption").inner_text()

    for place in (2, 3, 6):
        check(VALLEY, place)
    check(with_run(VALLEY, 1, beta=slide(tab, "β of Momentum", 1)), 3)
    check(with_run(VALLEY, 0, step_size=slide(tab, "α of GD", 1)), 2)  # and β goes back
    tab.get_by_role("button", name="Put the controls back").click()
    check(VALLEY, 2)


def test_a_penalty_moves_the_runs(show):
    x, y = data("squared")
    view = View(controls=("l2",))
    scene = gdviz.from_arrays(x[:, :1], y, start=(2, 3), step_size=0.1, steps=5, view=view)
    tab = show(scene)
    values = (slide(tab, "Penalty L2", position) for position in range(25))
    penalised = with_problem(scene, l2=next(value for value in values if value > 0.8))
    step = int(slide(tab, "Playhead", 2))
    assert has_mark(tab, gdviz.run(penalised).runs[0].w[step], LIGHT.runs[0])
    assert not has_mark(tab, gdviz.run(scene).runs[0].w[step], LIGHT.runs[0])


def test_keys_and_touch_play_and_step(show):
    tab = show(with_view(VALLEY, speed=40), width=390, has_touch=True)
    clock = tab.locator(".clock")
    tab.get_by_role("button", name="Step forward").tap()
    tab.locator(".surface canvas").click()
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        tab.keyboard.press(key)
    assert clock.inner_text() == "step 2"
    tab.keyboard.press("Space")
    clock.filter(has_text="step 12").wait_for()


def test_arrow_keys_step_the_figure_in_view(show):
    tab = show(*[with_view(VALLEY, controls=("nothing",))] * 3)
    tab.get_by_role("link").last.click()
    tab.keyboard.press("ArrowRight")
    assert tab.locator(".clock").all_inner_texts() == ["step 0", "step 0", "step 1"]


def test_a_moved_slider_leaves_a_playhead_worth_playing(show):
    tab = show(VALLEY.replace(steps=300, tolerance=0, runs=RUNS[:1]))
    slide(tab, "α of GD", 1)
    assert int(tab.get_by_role("slider", name="Playhead").get_attribute("max")) >= 23
    # Between stops that are steps apart, the picture is a blend of the two.
    pixels = """(share) => {
        const [player] = players, { canvas, context } = player.views[0];
        Object.assign(player, { place: share < 1 ? 3 : 4, share: share % 1 }).show();
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(60, 30, canvas.width - 70, canvas.height - 80);
        const blues = data.filter((_, i) => i % 4 === 2);
        return btoa(Array.from(blues, (blue) => String.fromCharCode(blue)).join(""));
    }"""
    before, midway, after = (
        np.frombuffer(b64decode(tab.evaluate(pixels, share)), np.uint8).astype(float)
        for share in (0, 0.5, 1)
    )
    assert np.abs(after - before).max() > 50
    assert np.abs(midway - (before + after) / 2).max() < 4


def test_a_tap_moves_the_start_where_the_notes_ask_for_that(show):
    scene = with_view(VALLEY, controls=("nothing",)).replace(notes="Drag the start anywhere.")
    tab = show(scene, width=390, has_touch=True)
    canvas = tab.locator(".surface canvas")
    plot = canvas.evaluate("(canvas) => canvas.plotted")
    shares = np.array([0.7, 0.25])
    across, down = plot["left"] + 0.7 * plot["width"], plot["top"] + 0.75 * plot["height"]
    canvas.tap(position={"x": across, "y": down})
    start = [float(text.replace("−", "-")) for text in tab.locator(".value").all_inner_texts()]
    (low, high) = np.transpose(plot["window"])
    assert np.abs((start - low) / (high - low) - shares).max() < 0.13
    step = int(slide(tab, "Playhead", 2))
    assert has_mark(tab, gdviz.run(scene.replace(start=start)).runs[0].w[step], LIGHT.runs[0])
    assert tab.locator(".aside").count() == 0


@pytest.mark.parametrize(
    ("notes", "elsewhere"),
    [
        ("Drag an outlier down.", True),
        ("Then click another edge.", True),
        ("Drag the start, in three dimensions.", True),
        ("Drag the last $\\beta$ down, and the point moves.", False),
    ],
)
def test_notes_that_a_page_cannot_follow_are_known(notes, elsewhere):
    assert needs_window(gdviz.from_arrays(*data(), notes=notes)) == elsewhere


def test_a_slider_reaches_the_values_that_the_notes_name(show):
    notes = r"Set $\alpha$ to 0.037, and then raise the $\alpha$ of GD to 20."
    tab = show(VALLEY.replace(runs=RUNS[:1], notes=notes, steps=2))
    last = int(tab.get_by_role("slider", name="α").get_attribute("max"))
    assert {0.037, 20} <= {slide(tab, "α of GD", position) for position in range(last + 1)}


def test_a_list_and_a_slider_move_together(show):
    scene = gdviz.from_arrays(*data(), steps=3, view=View(controls=("standardize", "step")))
    tab = show(scene, variants=20)
    tab.get_by_role("combobox").select_option("Standardised")
    slide(tab, "α of GD", 0)
    assert tab.get_by_role("combobox").input_value() == "Standardised"


def test_every_kind_of_shape_has_a_drawing(show):
    tab = show(with_view(VALLEY, controls=("nothing",)))
    kinds = {kind.__name__ for kind in (*get_args(shapes.Shape), shapes.Trail)}
    assert (
        set(tab.evaluate("Object.keys(SHAPES).filter((k) => SHAPES[k].draw ?? SHAPES[k].write)"))
        == kinds
    )
    drawn = {"circle", "square", "cross", *tab.evaluate("Object.keys(CORNERS)")}
    assert drawn == set(get_args(shapes.Symbol))
    assert set(tab.evaluate("Object.keys(FONTS)")) == set(get_args(shapes.Style))


def test_a_network_is_drawn(show):
    tab = show(gdviz.from_arrays(*data("logistic"), hidden=(4, 3), solver="adam", steps=30))
    before = tab.locator(".network canvas").screenshot()
    assert tab.evaluate(EVERY_FRAME) > 1
    assert tab.locator(".network canvas").screenshot() != before
    assert {"Tiles", "Links"} <= set(tab.evaluate("players[0].recording.pool.map((s) => s.kind)"))


def test_a_run_that_blows_up_leaves_no_false_line(show):
    view = View(playhead=9, surface_x=(-4, 4), surface_y=(-2, 2), maximized="surface")
    tab = show(Scene(Function("x^4 + y^4"), start=(3, 1), runs=(Run(step_size=2),), view=view))
    ring = np.array(tab.locator("canvas").evaluate(RING, [2, 0.01]))
    assert (ring[:, 0] < ring[:, 2] + 40).all()  # the run is orange, and never comes near


def test_a_hidden_outcome_waits_to_be_revealed(show):
    scene = Scene(Function("x^2 + y^2"), start=(1, 1), steps=30, runs=(Run(step_size=1.2),))
    tab = show(with_view(scene, hide_future=True))
    star = (0, 0), LIGHT.ink
    assert "Diverg" not in tab.locator("figure").inner_text() and not has_mark(tab, *star)
    tab.get_by_role("button", name="Reveal the outcome").click()
    assert "Diverg" in tab.locator("figure").inner_text()


def test_a_goal_can_be_met_though_few_positions_meet_it(show):
    scene = Scene(Function("3.1x^2"), start=(1,), steps=4, runs=(Run(step_size=0.02),))
    tab = show(scene := scene.replace(goal=Goal("gap", below=1e-8)))
    assert "within 1e−8 of its best in at most 4 steps" in tab.locator(".goal").inner_text()
    said = {}
    for position in range(int(tab.get_by_role("slider", name="α").get_attribute("max")) + 1):
        (run,) = gdviz.run(with_run(scene, 0, step_size=slide(tab, "α of GD", position))).runs
        said[run.goal_met_at] = tab.get_by_role("status").inner_text()
    assert said.pop(None) == "Not met yet."
    assert said and all(text == f"Met by GD at step {step}." for step, text in said.items())


def test_users_text_stays_text(show):
    text = '</script><img src="a.png"> &amp; "x" <!--'
    notes = f'{text} ![b](b.png) [c](c.html) `$d$` **bold** $a<b$ $\\text{{"<i>}}$ $\\frac$'
    names = {"features": (text, "b"), "label": text, "title": text, "notes": notes}
    scene = gdviz.from_arrays(*data(), steps=3, view=View(explain="coefficients"), **names)
    tab = show(scene, title=text, about=text)
    assert tab.locator("img, a, i").count() == 0 and tab.locator("script").count() == 1
    assert tab.title() == text
    for part in ("h1", "h2", "figcaption", "table"):
        assert text in tab.locator(part).inner_text()
    assert tab.locator(".notes code").inner_text() == "$d$"
    assert tab.locator(".notes strong").inner_text() == "bold"
    assert tab.get_by_role("img", name="$a<b$").count() == 1


def test_jupyter_shows_the_player_without_qt(visit, tmp_path):
    program = (
        "import sys, gdviz; scene = gdviz.from_arrays([[1], [2]], [1, -1], steps=9)\n"
        "open(sys.argv[1], 'w', encoding='utf-8').write("
        "'<meta charset=utf-8>' + gdviz.run(scene)._repr_html_())\n"
        "assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, path := tmp_path / "cell.html"], check=True)
    assert visit(path).frame_locator("iframe").locator(".clock").inner_text() == "step 9"


def test_scenes_share_the_size_of_a_page(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "_DECK_BYTES", 240_000)
    still = with_view(VALLEY, controls=("nothing",))
    hungry = VALLEY.replace(steps=400, tolerance=0, runs=RUNS[:1])
    write_page(path := tmp_path / "a.html", Deck((hungry, still, still, still)))
    sizes = [len(b64decode(text)) for text in re.findall('gzip">([^<]*)', path.read_text("utf-8"))]
    assert sizes[0] > 120_000 and sum(sizes) < 250_000


def test_the_command_writes_the_deck_or_one_scene(tmp_path):
    still = with_view(VALLEY, controls=("nothing",))
    gdviz.save(
        [still.replace(title="One"), still.replace(title="Two")], file := tmp_path / "a.gdviz"
    )
    for flags, titles in (([], 2), (["--scene", "2"], 1)):
        assert main(["export", str(file), str(out := tmp_path / "a.html"), *flags]) == 0
        assert out.read_text("utf-8").count("<section") == titles and "Two" in out.read_text(
            "utf-8"
        )


def test_a_page_that_is_too_large_or_is_cancelled_leaves_no_file(tmp_path, monkeypatch):
    deck, seen = Deck((with_view(VALLEY, controls=("nothing",)),) * 3), []

    def cancel_late(done):
        seen.extend([done] if done else [])
        if seen and seen[-1] > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(cancel_late):
        write_page(tmp_path / "a.html", deck)
    assert seen == sorted(seen)
    monkeypatch.setattr(page, "MOST_BYTES", 100)
    with pytest.raises(gdviz.InputError, match="with 1 of its 3 scenes; split the deck"):
        write_page(tmp_path / "a.html", deck)
    assert not list(tmp_path.iterdir())


def test_the_verdict_waits_for_the_end_and_moves_nothing(show):
    tab = show(with_view(VALLEY, panes=("surface", "explain")))
    verdict, controls = tab.locator(".verdict"), tab.locator(".controls")
    before = controls.bounding_box()
    assert not verdict.is_visible()
    slide(tab, "Playhead", VALLEY.steps)
    assert verdict.is_visible() and gdviz.run(VALLEY).runs[0].verdict.text in verdict.inner_text()
    assert controls.bounding_box()["y"] == pytest.approx(before["y"], abs=30)


def test_a_list_of_runs_stands_in_for_the_key(show):
    tab = show(with_view(VALLEY, panes=("explain",)).replace(notes="Press N for the other."))
    before = tab.locator(".rules").inner_html()
    tab.get_by_label("Run shown").select_option(index=1)
    assert "beta" in tab.locator(".rules").inner_html() and "beta" not in before
