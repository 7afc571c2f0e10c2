"""The command line and the Python API."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import gdviz
from gdviz.cli import main


def run_json(capsys, *arguments):
    assert main(["run", *map(str, arguments), "--json"]) == 0
    printed = capsys.readouterr()
    assert not printed.err
    return json.loads(printed.out, parse_constant=pytest.fail)


def python(code, **environment):
    command, env = [sys.executable, "-c", code], os.environ | environment
    env = {name: value for name, value in env.items() if value is not None}
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def test_a_lesson_runs_by_name(capsys):
    result = run_json(capsys, "logistic-regression", "--scene", 2)
    assert result["runs"][0]["w"][30] == pytest.approx([-1.0824197])
    assert (
        result["analysis"]["separation"] == "complete" and result["analysis"]["minimizer"] is None
    )
    assert main(["lessons"]) == 0
    assert capsys.readouterr().out.split()[0] == "linear-regression"


def test_a_table_is_fitted_and_reported_in_its_own_units(capsys, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("Hours,Mark\n1,5\n2,7\n3,NA\n4,11\n5,13\n")
    flags = table, "--target", "mark", "--features", "1", "--standardize"
    result = run_json(capsys, *flags)
    assert result["data"] == {
        "rows": 4,
        "dropped": 1,
        "target": "Mark",
        "features": ["Hours"],
        "left_out": [],
    }
    assert result["runs"][0]["coefficients"] == pytest.approx([3, 2])
    assert main(["run", *map(str, flags)]) == 0
    assert "1 row dropped" in (report := capsys.readouterr().out) and "converged" in report


def test_divergence_is_a_result(capsys):
    result = run_json(capsys, "linear-regression", "--step-size", 1e10, "--steps", 500)
    [run] = result["runs"]
    assert run["status"] == "diverged" and len(run["w"]) == len(run["loss"]) == run["steps"] + 1
    assert None not in run["loss"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("run nothing.gdviz", "nothing.gdviz: no such file"),
        ("run linear-regression --scene 99", "no scene 99"),
        ("run linear-regression --solver sdg", "sdg"),
        ("run linear-regression --l2 nan", "l2"),
        ("run linear-regression --target y", "for tables"),
        ("run .", "this is a folder"),
    ],
)
def test_bad_input_exits_with_one_message(arguments, said, capsys):
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert said in printed.err and printed.err.count("\n") == 1 and not printed.out


def test_running_loads_no_qt():
    code = "from gdviz.cli import main; import sys; main(['run', 'momentum']); print(*sys.modules)"
    loaded = python(code).stdout.split()
    assert "gdviz.result" in loaded and not {"PySide6", "pyqtgraph"} & set(loaded)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_window_says_so():
    unset = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    done = python("import sys, gdviz.cli; sys.exit(gdviz.cli.main([]))", **unset)
    assert done.returncode == 2 and "no display" in done.stderr


_AFTER_A_FAULT = """
from PySide6.QtCore import QTimer
from gdviz.cli import main
from gdviz.ui.shell.window import Window

def show(window, show=Window.show):
    show(window)
    def report():
        print(window.status.message.text(), window.document.scene.steps)
        window.close()
    QTimer.singleShot(0, lambda: (QTimer.singleShot(200, report), 1 / 0))

Window.show = show
raise SystemExit(main(["logistic-regression", "--play"]))
"""


def test_an_unexpected_error_shows_a_message_and_keeps_the_scene(user_folder):
    done = python(_AFTER_A_FAULT)
    assert (
        done.returncode == 0
        and "ZeroDivisionError" in done.stdout
        and done.stdout.split()[-1] == "20"
    )
    assert "Traceback" in (user_folder / "gdviz.log").read_text()


def test_show_waits_until_the_window_is_closed():
    code = """
import gdviz
from PySide6.QtCore import QTimer
from gdviz.ui.launch.startup import application
app = application()
QTimer.singleShot(300, app.closeAllWindows)
window = gdviz.show(gdviz.from_arrays([1, 2], [1, -1], title="Mine"), play=True)
print(window.isVisible(), window.document.scene.title)
"""
    assert python(code).stdout.split() == ["False", "Mine"]


def test_from_arrays_takes_settings_of_the_fit_the_scene_and_the_run():
    x, y = np.array([1.0, 2.0]), np.array([True, False])
    scene = gdviz.from_arrays(x, y, intercept=False, steps=np.int64(20), step_size=np.float64(0.1))
    assert gdviz.run(scene).runs[0].w[-1] == pytest.approx([-0.2921803])
    assert gdviz.from_arrays(x, [0.5, 3]).problem.loss == "squared"
    with pytest.raises(gdviz.InputError, match="learning_rate"):
        gdviz.from_arrays(x, y, learning_rate=0.1)
    with pytest.raises(gdviz.InputError, match="row 2"):
        gdviz.from_arrays([1, np.nan], y)


@pytest.mark.parametrize("scale", [1e-150, 1, 1e150])
@pytest.mark.parametrize("loss", ["logistic", "squared"])
@pytest.mark.parametrize(
    ("x", "y"), [([], []), ([1], [1]), ([1, 2], [1, 1]), ([1, 1, 1], [1, -1, 1]), ([0, 0], [1, -1])]
)
def test_degenerate_data_gives_strict_json_and_no_rise_in_the_loss(x, y, loss, scale):
    result = gdviz.run(gdviz.from_arrays(scale * np.array(x), y, loss=loss, steps=20))
    json.dumps(result.as_json(), allow_nan=False)
    assert (np.diff(result.runs[0].loss) <= 1e-15).all()


def test_limits_are_refused_before_any_work():
    x = np.ones((2, 60))
    with pytest.raises(gdviz.InputError, match="runs × `steps` × weights"):
        gdviz.from_arrays(x, [1, -1], steps=1_000_000)
    with pytest.raises(gdviz.InputError, match="columns at `degree` 5"):
        gdviz.from_arrays(x, [1, -1], degree=5)


@pytest.mark.parametrize(("mark", "slope"), [("point", 1.125), ("comma", 1125), (".", 1.125)])
def test_the_flag_that_an_error_names_settles_it(capsys, tmp_path, mark, slope):
    table = tmp_path / "t.tsv"
    table.write_text("x\ty\n1\t1.125\n2\t2.250\n3\t3.375\n")
    assert main(["run", str(table)]) == 2
    assert "--decimal point or --decimal comma" in capsys.readouterr().err
    result = run_json(capsys, table, "--decimal", mark)
    assert result["analysis"]["coefficients"] == pytest.approx([0, slope], abs=1e-9)


def test_the_squared_loss_fits_the_values_of_a_target_with_two(capsys, tmp_path):
    (table := tmp_path / "t.csv").write_text("x,y\n2,10\n6,30\n")
    result = run_json(capsys, table, "--loss", "squared")
    assert result["analysis"]["coefficients"] == pytest.approx([0, 5], abs=1e-9)


def test_three_labels_get_softmax_and_a_network_on_request(capsys, tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "id,a,kind\n1,-2,oak\n2,0,ash\n3,2,elm\n4,0.1,ash\n5,3,elm\n6,-3,oak"
    )
    assert main(["run", str(table)]) == 0
    report = capsys.readouterr().out
    assert all(part in report for part in ("softmax", "left out: id", "elm: a", "accuracy 1 "))
    result = run_json(capsys, table, "--hidden", "4,2", "--activation", "relu", "--steps", 2)
    assert len(result["runs"][0]["w"][0]) == 2 * 4 + 5 * 2 + 3 * 3
    assert main(["run", str(table), "--activation", "relu"]) == 2


def test_a_heavy_loss_of_rows_is_said_first(capsys, tmp_path):
    (table := tmp_path / "t.csv").write_text("ozone,y\n1.5,1\n,2\n2,3\n,4\n3,6\n")
    assert main(["run", str(table)]) == 0
    assert "ozone is missing" in capsys.readouterr().out.splitlines()[0]
    with pytest.warns(UserWarning, match="ozone"):
        scene = gdviz.from_table(table, target="y", features=["ozone"], l2=1, solver="newton")
    assert (scene.problem.data.y.tolist(), scene.problem.l2) == ([1, 3, 6], 1)


@pytest.mark.parametrize(
    ("formula", "start", "loss"),
    [
        ("(x[0]-2)^2 + x[1]", [1, 5], 6),
        ("(x[0]-2)^2 + x[1]", [3], 7),  # one start: it was saved as a product
        ("x(1) + x(2) + x(3)", [2], 12),
        ("x[2] + y(5)", [1, 1], 7),
    ],
)
def test_a_saved_scene_that_looks_like_indexing_opens(capsys, tmp_path, formula, start, loss):
    scene = {"problem": {"type": "function", "formula": formula}, "start": start, "steps": 1}
    (file := tmp_path / "s.gdviz").write_text(json.dumps({"format": 1, "scenes": [scene]}))
    assert run_json(capsys, file)["runs"][0]["loss"][0] == loss
