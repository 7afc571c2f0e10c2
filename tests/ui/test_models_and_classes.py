"""Networks, many classes, a run's extras and ridge, through the window's controls."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLabel, QLineEdit

import gdviz
from gdviz.scene import network_edits
from gdviz.scene.edits import with_data, with_problem, with_view
from gdviz.scene.first import blank_scene, welcome_scene
from gdviz.scene.sources import with_source
from gdviz.theory.arithmetic import worked_step
from gdviz.ui.controls.numbers import NumberBox
from tests.ui.driver import RIGHT


@pytest.fixture
def network(open_scenes):
    return open_scenes(network_edits.with_network(welcome_scene()))


def starts(user):
    return [trace.w[0] for trace in user.settle().frame.results.traces]


def test_the_switch_shows_a_trained_network_and_is_one_undo_entry(user):
    before = user.scene
    user.push("Model: network")
    frame = user.settle().frame
    fit, w = frame.results.objective.fit, frame.weights[frame.scene.selected]
    assert frame.scene.runs[frame.scene.selected].solver == "adam"
    assert fit.value(w) < 0.05 * fit.value(starts(user)[0])
    assert "Drag a point" in user.message and "Undo brings back" in user.message
    assert user.window.sidebar.verticalScrollBar().maximum() == 0
    user.press("Ctrl+Z")
    assert user.scene == before


@pytest.mark.parametrize(
    "source",
    [("generator", name) for name in ("xor", "circles", "spirals", "badly_scaled", "blobs")]
    + [("dataset", "penguins_all")],
)
@pytest.mark.parametrize("data_first", [True, False])
def test_a_network_trains_the_data_at_hand(source, data_first):
    scene = welcome_scene() if data_first else network_edits.with_network(welcome_scene())
    scene = network_edits.with_network(with_source(scene, source))
    assert scene.fit.standardize == (source[1] in ("badly_scaled", "penguins_all"))
    assert gdviz.run(scene).runs[0].scores.train.accuracy > 0.97


@pytest.mark.parametrize("name", ["engel", "longley"])
def test_a_network_reaches_targets_in_large_units(name):
    scene = with_source(network_edits.with_network(welcome_scene()), ("dataset", name))
    assert gdviz.run(scene).runs[0].scores.train.r2 > 0.8


def test_the_switch_keeps_a_mild_penalty_and_names_what_it_drops(open_scenes):
    runs = gdviz.Run("gd"), gdviz.Run("momentum"), gdviz.Run("coordinate")
    scene = with_problem(welcome_scene().replace(runs=runs), l2=0.5, degree=2)
    user = open_scenes(with_view(scene, selected=0))
    user.push("Model: network")
    assert user.message.endswith("dropped: the L2 penalty, degree 2, Coordinate.")
    assert [run.solver for run in user.scene.runs] == ["adam", "gd", "momentum"]
    assert network_edits.with_network(with_problem(scene, l2=1e-4)).fit.l2 == 1e-4


@pytest.mark.parametrize("source", [("generator", "line"), ("dataset", "iris"), ("blank", "pairs")])
def test_newly_chosen_data_has_no_penalty(source):
    fit = with_source(with_problem(welcome_scene(), l1=0.1), source).fit
    assert (fit.l2, fit.l1) == (0, 0)


def test_the_plotted_feature_is_not_an_indicator():
    data = gdviz.Dataset([[0, 31], [1, 45], [0, 60]], [400, 520, 700])
    assert with_data(welcome_scene(), data, "regression").view.features == (1, 0)


def test_tab_goes_down_the_sidebar_whenever_its_controls_were_built(user):
    user.push("More about the data")
    user.settle().control("Data or function").setFocus()
    for name in ("Number of points slider", "Number of points", "Noise slider"):
        user.press("Tab")
        assert user.window.focusWidget().accessibleName() == name


def test_a_run_that_only_moved_is_not_said_to_be_unsuited(user):
    user.document.edit(network_edits.with_network)
    assert "plain" not in user.message


def test_a_low_surface_card_gives_its_formula_up_and_keeps_a_title(network):
    card = network.window.card_grid.surface
    assert not card.formula.isVisible()
    titles = {text.text() for text in network.window.findChildren(QLabel) if text.isVisible()}
    assert {"Surface", "Curves"} <= titles
    assert card.switches.width() >= card.switches.sizeHint().width()
    card.toggle_maximized()
    assert network.settle().control("Which plane of the weights to show")
    assert card.formula.isVisible()


def test_layers_are_typed_or_clicked_and_every_start_follows(network):
    network.push("More settings of run 1")
    network.control("Own start of run 1").click()
    network.type_into("Layers", "6 5")
    network.push("Add a layer")
    assert network.scene.fit.network.hidden == (6, 5, 5)
    own, shared, *_ = starts(network)
    assert len(own) == len(shared) == 3 * 6 + 7 * 5 + 6 * 5 + 6
    assert own.any() and shared.any() and not np.array_equal(own, shared)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("65", "at most 64"), ("1," * 9, "at most 8"), ("64 64 64 64", "10,000"), ("0", "such as")],
)
def test_impossible_layers_are_refused_with_the_reason(network, text, reason):
    before = network.scene
    network.type_into("Layers", text)
    assert reason in network.message
    assert (network.scene, network.control("Layers").text()) == (before, "8, 8")


def test_the_start_is_scaled_zeroed_and_redrawn(network):
    first = starts(network)[0]
    network.push("More about the model")
    network.type_into("Scale of the start", "3")
    np.testing.assert_allclose(starts(network)[0], 3 * first)
    network.type_into("Scale of the start", "0")
    assert not starts(network)[0].any()
    network.push("Draw a new start")
    assert starts(network)[0].any() and not np.array_equal(starts(network)[0], first)


def test_a_third_class_brings_softmax_and_takes_it_away_again(user):
    before = user.scene.fit.data
    user.push("Add a class")
    user.settle().click("data_view", (-3, -2.5))
    assert (user.scene.fit.loss, user.scene.fit.data.y[-1]) == ("softmax", 2)
    np.testing.assert_array_equal(user.scene.fit.data.labels[:-1], before.labels)
    user.settle().click("data_view", (-3, -2.5), RIGHT)
    assert (user.scene.fit.loss, user.scene.fit.data) == ("logistic", before)


def test_class_buttons_have_their_room_on_opening(open_scenes):
    user = open_scenes(
        network_edits.with_network(with_source(blank_scene(), ("generator", "blobs")))
    )
    for control in map(user.control, ("Class to place: 2", "Add a class", "Tool: spray")):
        assert control.width() >= control.sizeHint().width()


def test_keys_choose_and_relabel_among_ten_classes(open_scenes):
    user = open_scenes(blank_scene())
    user.press(*["Shift+C"] * 9)
    assert len(user.scene.fit.data.classes) == 10 and "at most 10" in user.message
    user.press("Alt+7")
    user.settle().click("data_view", (1, 1))
    user.settle().point_at("data_view", (1, 1))
    assert user.scene.fit.data.y.tolist() == [7]
    user.settle().press("Alt+4")
    assert user.scene.fit.data.y.tolist() == [4]


def test_a_generators_classes_can_be_changed_under_a_network(network):
    network.control("Data or function").choose(("generator", "spirals"))
    for classes, loss in ((4, "softmax"), (2, "logistic")):
        network.type_into("Classes", str(classes))
        fit = network.scene.fit
        assert (fit.loss, len(set(fit.data.y)), fit.degree) == (loss, classes, 1)
        assert starts(network)[0].any()


def test_clip_and_warm_up_outlast_a_change_of_solver_and_go_at_zero(user):
    user.push("More settings of run 1")
    user.type_into("Clip of run 1", "0.5")
    user.type_into("Warmup of run 1", "20")
    user.control("Solver of run 1").choose("adam")
    assert (user.scene.runs[0].clip, user.scene.runs[0].warmup) == (0.5, 20)
    user.type_into("Clip of run 1", "0")
    assert user.scene.runs[0].clip is None


def test_step_sliders_share_one_scale(user):
    for place, step in enumerate(("0.04", "0.004", "0.04"), 1):
        user.type_into(f"Step size of run {place}", step)
    assert not isinstance(user.window.focusWidget(), NumberBox)
    user.settle()
    first, second, third = (user.control(f"Step size of run {k} slider").value() for k in (1, 2, 3))
    assert 0 < second < first == third


def test_ridge_outside_alpha_is_the_rule_of_lecture_notes(open_scenes):
    x, y = np.array([[1.0], [2.0], [3.0]]), np.array([1.0, 3.0, 2.0])
    fit = gdviz.Fit(gdviz.Dataset(x, y), "squared", intercept=False, reduction="sum", l2=0.1)
    user = open_scenes(gdviz.Scene(fit, start=(2.0,), runs=(gdviz.Run(step_size=0.01),)))
    user.push("Place of λ: λ outside α")
    user.type_into("Penalty L2", "0.2")
    frame = user.settle().frame
    assert frame.results.selected.w[1] == pytest.approx(2 + 0.01 * (y - 2 * x.T) @ x @ [1] - 0.4)
    [line] = worked_step(frame.moment.record)
    assert line.latex.endswith(r"\sum (y - w \cdot x)\, x - \lambda\, w")
    assert "(−15)" in line.numbers
    user.push("Place of λ: λ inside α")
    assert (user.scene.fit.l2, user.scene.runs[0].value_for("shrink")) == (0.2, 0)


def test_half_a_formula_is_there_at_the_next_launch_until_escape(open_scenes):
    scene = gdviz.Scene(gdviz.Function("x^2 + y^2"))
    first = open_scenes(scene)
    first.type_into("Formula", "(x^4 + 3 sin(")
    first.window.close()
    second = open_scenes(scene)
    box = second.control("Formula")
    assert box.text() == "(x^4 + 3 sin("
    QTest.keyClick(box, Qt.Key.Key_Escape)
    assert box.text() == "x^2 + y^2"


def test_every_control_has_a_name(network):
    for more in ("about the data", "about the model", "settings of run 1"):
        network.push(f"More {more}")
    parts = network.window.sidebar, network.window.card_grid.data
    kinds = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, NumberBox
    controls = [c for part in parts for kind in kinds for c in part.findChildren(kind)]
    own = [c for c in controls if not c.objectName().startswith("qt_") and "Scroll" not in repr(c)]
    assert len(own) > 60 and not [c for c in own if not c.accessibleName()]
