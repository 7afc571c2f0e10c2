"""The sidebar's model, loss, penalties, features and constraint."""

from functools import partial

from gdviz.common.errors import InputError
from gdviz.common.text import counted
from gdviz.scene import network_edits, ridge
from gdviz.scene.problems import Fit, Network
from gdviz.scene.scene import Scene
from gdviz.scene.settings import ChoiceSetting, in_problem, problem_choices, problem_numbers
from gdviz.ui.controls.form import Section
from gdviz.ui.controls.numbers import listed
from gdviz.ui.controls.text_entry import TextBox

_PLACES = {False: "w ← w − α(g + λw)", True: "w ← w − αg − λw"}


class ModelSection(Section):
    _used_on: object = None
    _used: frozenset[str] = frozenset()

    def list_controls(self, scene: Scene) -> None:
        fit, numbers, choices = scene.fit, problem_numbers(scene), problem_choices(scene)
        wanted = self._wanted(scene)
        if fit:
            self.label("MODEL", "section")
            kinds = {False: "linear", True: "network"}
            self.segments("Model", kinds, bool(fit.network), self._switch).fill_width()
            if fit.network:
                self._list_layers(fit.network)
                self._named_choice(choices["activation"])
            self._named_choice(choices["loss"])
            if "huber_delta" in numbers:
                self.number(numbers["huber_delta"])
            self.number(numbers["l2"], "L2  λ")
            self._list_lambda_place(scene, fit)
            if fit.network and "init_scale" in wanted:
                self.number(numbers["init_scale"])
            if self.expanded or not (fit.network and fit.intercept and fit.reduction == "mean"):
                self._list_intercept(fit)
            if "l1" in wanted:
                self.number(numbers["l1"], "L1  λ₁")
            if "degree" in wanted:
                self.number(numbers["degree"])
            if "standardize" in wanted:
                about = "Centres each feature and divides it by its deviation"
                self.check(
                    "Standardise features", fit.standardize, in_problem("standardize"), about
                )
        if "constraint" in wanted or not fit:
            self.choice(choices["constraint"])
        for bound in ("radius", "lower", "upper"):
            if bound in numbers:
                self.number(numbers[bound])
        if fit:
            self._list_foot(fit, wanted)

    def _wanted(self, scene: Scene) -> set[str]:
        """Of the settings behind More, those in force are in sight, as are those that are kept.

        One stays until the data changes, or it would vanish from a hand that drags it to zero.
        """
        if not (fit := scene.fit):
            return set()
        in_force = {
            "init_scale": fit.network and fit.network.init_scale != 1,
            "l1": fit.l1,
            "degree": fit.degree > 1,
            "standardize": fit.standardize,
            "constraint": fit.constraint,
            "penalize_intercept": fit.penalize_intercept,
        }
        if self._used_on != (used_on := (self.document.data_framing, bool(fit.network))):
            self._used_on, self._used = used_on, frozenset()
        self._used |= {name for name, used in in_force.items() if used}
        return set(in_force) if self.expanded else {*self._used, *scene.view.controls}

    def _named_choice(self, choice: ChoiceSetting) -> None:
        with self.line(choice.name) as line:
            line.label(choice.name, "field")
            line.choice(choice)

    def _list_layers(self, network: Network) -> None:
        with self.line("Layers", spacing=3) as line:
            line.label("Layers", "field")
            box = line.add("Layers", partial(TextBox, "Layers", self.editor(_typed_layers)))
            box.setToolTip("The units in each hidden layer, such as 8, 4")
            box.show_text(", ".join(map(str, network.hidden)))
            deepen = self.editor(network_edits.with_depth)
            line.button("Remove the last layer", "−", partial(deepen, -1), role="")
            line.button("Add a layer", "+", partial(deepen, 1), role="")

    def _list_lambda_place(self, scene: Scene, fit: Fit) -> None:
        outside = ridge.outside_lambda(scene) is not None
        is_ridge = fit.loss == "squared" and not fit.network
        if (self.expanded or is_ridge or outside) and ridge.can_go_outside(scene):
            labels = {False: "λ inside α", True: "λ outside α"}
            move = self.editor(ridge.with_place)
            places = self.segments("Place of λ", labels, outside, move)
            places.fill_width()
            for place, half in places.buttons.items():
                half.setToolTip(_PLACES[place])

    def _list_intercept(self, fit: Fit) -> None:
        with self.line("Intercept") as line:
            about = "Adds a weight w₀ on a constant 1"
            line.check("Intercept", fit.intercept, in_problem("intercept"), about)
            line.gap()
            reduce = self.editor(in_problem("reduction"))
            line.segments("Reduction", {"mean": "mean", "sum": "sum"}, fit.reduction, reduce)

    def _list_foot(self, fit: Fit, wanted: set[str]) -> None:
        if fit.intercept and "penalize_intercept" in wanted:
            put, about = in_problem("penalize_intercept"), "Treats w₀ as a weight like any other"
            self.check("Penalise the intercept", fit.penalize_intercept, put, about)
        with self.line("foot") as line:
            self.more_link(line, "More about the model")
            if fit.network:
                line.label(counted(fit.objective().dimension, "weight"), "hint")
                redraw = partial(self.document.edit, network_edits.with_new_start)
                line.button("Draw a new start", "New start", redraw)

    def _switch(self, to_network: bool) -> None:
        document, before = self.document, self.document.scene
        change = network_edits.with_network if to_network else network_edits.with_linear_model
        document.edit(change)
        if to_network and (fit := document.scene.fit) and document.scene is not before:
            how = "Drag" if len(fit.data) else "Place"
            hint = f"{how} a point: the network is trained again as you do."
            if dropped := network_edits.dropped(before, document.scene):
                hint += f" Undo brings back what was dropped: {', '.join(dropped)}."
            document.noted.emit(hint)


def _typed_layers(scene: Scene, text: str) -> Scene:
    widths = listed(text)
    if not widths or not all(width.isdecimal() and int(width) for width in widths):
        raise InputError("type the number of units in each hidden layer, such as 8, 4")
    return network_edits.with_layers(scene, tuple(map(int, widths)))
