"""Figures and animations from the command line and from Python."""

import base64
import io
import subprocess
import sys
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

import gdviz
from gdviz.cli import main
from gdviz.scene.edits import with_view
from gdviz.ui.export import Figure, export_scene, jobs
from gdviz.ui.export.encoders import Gif, pixels_of
from gdviz.ui.style.theme import DARK, LIGHT
from tests.solvers.problems import data

SVG = "{http://www.w3.org/2000/svg}"
SMALL = (480, 300)

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def scene():
    runs = gdviz.Run("gd", step_size=0.5), gdviz.Run("momentum", step_size=0.2)
    return gdviz.from_arrays(*data("logistic"), intercept=False, runs=runs, steps=12)


@pytest.fixture
def svg(tmp_path):
    def svg(scene, **picture):
        export_scene(scene, tmp_path / "f.svg", Figure(**picture))
        return ElementTree.parse(tmp_path / "f.svg").getroot()

    return svg


def texts(root):
    return [text.text for text in root.iter(f"{SVG}text")]


def test_svg_has_axes_and_users_text_as_text_and_an_image_only_for_the_field(svg, scene):
    data = scene.problem.data.replace(features=("<script>a</script>", "b & c"))
    root = svg(scene.replace(title="<b>Hi</b>\x01", problem=scene.problem.replace(data=data)))
    assert {"<b>Hi</b>", "<script>a</script>", "b & c", "0", "step"} <= set(texts(root))
    assert not any("drag" in text for text in texts(root))
    images = list(root.iter(f"{SVG}image"))
    assert len(images) == 1
    for image in images:  # each fills its plot exactly, so nothing relies on clipping it
        encoded = image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
        size = Image.open(io.BytesIO(base64.b64decode(encoded))).size
        assert size == (int(image.get("width")), int(image.get("height")))


@pytest.mark.parametrize(
    ("pane", "view", "expected"),
    [
        ("data", "points", "Momentum"),
        ("data", "table", "x₂"),
        ("data", "predicted", "Scores by class: GD"),
        ("data", "weights", "weight"),
        ("surface", "map", "Momentum"),
        ("surface", "sweep", "final loss"),
        ("explain", "step", "This step: GD"),
        ("explain", "examples", "term of g"),
        ("explain", "coefficients", "minimiser"),
        ("explain", "curvature", "smoothness L"),
    ],
)
def test_every_view_exports(svg, scene, pane, view, expected):
    shown = texts(svg(with_view(scene, **{pane: view}), view=pane, step=3))
    assert any(expected.lower() in text.lower() for text in shown) and "Convergence" not in shown
    assert not any("Click" in text for text in shown)


def test_the_pieces_of_a_line_abut_in_whatever_font_shows_them(svg, scene):
    root = svg(scene.replace(title="Steps of α & then some"), view="surface")
    words = [text for text in root.iter(f"{SVG}text") if "Inter" in text.get("font-family")]
    largest = max((text.get("font-size") for text in words), key=int)
    title = [text for text in words if text.get("font-size") == largest]
    starts, widths = (
        np.array([float(text.get(key)) for text in title]) for key in ("x", "textLength")
    )
    assert len(title) > 1
    assert np.diff(starts) == pytest.approx(widths[:-1], abs=1)


def test_a_long_table_counts_what_it_leaves_out(svg):
    scene = with_view(gdviz.from_arrays(np.arange(500.0), np.arange(500.0), steps=1), data="table")
    shown = texts(svg(scene, view="data"))
    last = max(int(text) for text in shown if text.isdigit())
    assert shown[-1] == f"… and {499 - last} more rows"


@pytest.mark.parametrize(("saved", "step", "shown"), [(0, None, 12), (5, None, 5), (5, 0, 0)])
def test_which_step_is_shown(svg, scene, saved, step, shown):
    root = svg(with_view(scene, playhead=saved), view="convergence", step=step)
    assert f"step {shown}" in texts(root)


def test_png_scale_and_theme(scene, tmp_path):
    export_scene(scene, tmp_path / "f.PNG", Figure("surface", SMALL, 2.5, dark=True))
    image = Image.open(tmp_path / "f.PNG").convert("RGB")
    assert image.size == (1200, 750)
    colors = {color for _, color in image.getcolors(1 << 24)}
    assert {ImageColor.getrgb(color) for color in (DARK.card, *DARK.runs[:2])} <= colors


def test_pdf_has_the_size_and_real_fonts(scene, tmp_path):
    export_scene(scene, tmp_path / "f.pdf", Figure("convergence"))
    content = (tmp_path / "f.pdf").read_bytes()
    assert b"/MediaBox [0 0 960.000000 540.000000]" in content
    assert b"/Type /Font" in content and b"/Subtype /Image" not in content


def test_a_gif_glides_between_steps_and_rests_on_the_figure_of_the_end(scene, tmp_path):
    picture = Figure("surface", SMALL)
    export_scene(scene, tmp_path / "f.gif", picture)
    with Image.open(tmp_path / "f.gif") as film:
        frames = [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(film)]
    assert [duration for _, duration in frames] == [50] * 24 + [2000]
    first, last = (np.asarray(frames[i][0], dtype=int) for i in (0, -1))
    figure = (
        pixels_of(jobs.finish(jobs.image(scene, picture)))[..., None] >> np.array([16, 8, 0]) & 255
    )
    assert (np.abs(last - figure).max(axis=2) > 90).mean() < 0.003
    assert np.array_equal(first[:, :40], last[:, :40]) and not np.array_equal(first, last)
    assert tuple(last[0, 0]) == ImageColor.getrgb(LIGHT.card)


def test_gif_frames_of_few_colours_decode_exactly():
    rng = np.random.default_rng(0)
    colors = rng.integers(1 << 24, size=40).astype(np.uint32)
    frames = list(colors[rng.integers(40, size=(2, 30, 50))])
    frames += [frames[1], frames[1].copy()]
    frames[3][5:9, 20:30] = colors[0]
    gif = Gif(frames[:1], ["#ffffff"])
    for frame in frames:
        gif.add(frame, 50)
    decoded = ImageSequence.Iterator(Image.open(io.BytesIO(gif.finish())))
    packed = [np.asarray(frame.convert("RGB")) @ (1 << 16, 1 << 8, 1) for frame in decoded]
    assert np.array_equal(packed, frames)


def test_mp4_of_an_odd_size(scene, tmp_path):
    export_scene(scene, tmp_path / "f.mp4", Figure("convergence", (481, 301), step=4))
    with av.open(tmp_path / "f.mp4") as film:
        frames = [frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)]
    assert np.shape(frames) == (8 + 40, 300, 480, 3) and frames[0][0, 0].min() > 245


def test_3d_without_opengl_is_a_map_and_says_so(scene, tmp_path):
    remark = export_scene(with_view(scene, surface="3d"), tmp_path / "f.png", Figure(size=SMALL))
    assert "drawn as a map" in remark


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("f.jpg", "must end in"),
        ("missing/f.png", "No such file"),
        ("f.png --size 9000x100", "outside the limits"),
        ("f.png --size big", "width and a height"),
        ("f.png --scale nan", "scale must be"),
        ("f.png --scale 20", "over the limit"),
        ("f.gif --scale 4", "pixels a frame"),
        ("f.gif --frames 1", "frames must"),
        ("f.svg --step 201", "past this scene's last"),
        ("f.svg --view data", "no data view"),
        ("f.mp4", "video extra"),
    ],
)
def test_bad_requests_are_refused(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gdviz.ui.export.encoders.find_spec", lambda name: None)
    gdviz.save(gdviz.Scene(gdviz.Function("x^2")), "s.gdviz")
    assert main(["export", "s.gdviz", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["s.gdviz"]


def test_a_failure_part_way_keeps_the_old_file(scene, tmp_path, monkeypatch):
    (path := tmp_path / "f.gif").write_text("old")
    monkeypatch.setattr(jobs.Gif, "finish", lambda self: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        export_scene(scene, path, Figure("convergence", SMALL, frames=2))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_trace_and_the_script_need_no_qt(tmp_path):
    code = (
        "import sys; sys.modules['PySide6'] = None; from gdviz.cli import main; "
        "sys.exit(sum(main(['export', 'linear-regression', out]) for out in sys.argv[1:]))"
    )
    outs = [tmp_path / "f.csv", tmp_path / "f.py"]
    subprocess.run([sys.executable, "-c", code, *outs], check=True)
    assert all(out.stat().st_size for out in outs)
