"""What may keep a network from fitting. A cause needs a theorem, or a trial without it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gdviz.common.text import counted, number
from gdviz.engine.measures import layer_norms
from gdviz.engine.units import idle_units
from gdviz.objectives.fit import FitObjective
from gdviz.scene.problems import Network
from gdviz.scene.scene import Scene
from gdviz.theory.evidence import CLEARLY, Evidence
from gdviz.theory.outcomes import Verdict, fits_the_data
from gdviz.theory.trials import Change, Remedy, Trials

_WIDER_GAIN = 2 / 3


def why_network_fails(verdict: Verdict, run: Evidence, trials: Trials) -> Verdict | None:
    """Names the cause, for a network whose run is not going well."""
    fit, network = run.objective.fit, trials.scene.fit and trials.scene.fit.network
    if not (fit and network and run.steps):
        return None

    def named(headline: str, cause: str, remedies: tuple[Remedy, ...]) -> Verdict:
        both = (*remedies, *verdict.remedies)[:2]
        return Verdict(verdict.kind, headline, run.score, cause, both)

    if _stays_symmetric(fit, run) and not fits_the_data(run, trials):
        random = Change("Random start", partial(_redrawn, init_scale=1.0))
        _, remedies = trials.confirmed([random], lambda trial: trial.level < run.level)
        cause = "Its hidden units start alike, so they get equal gradients and stay alike."
        return replace(named("Symmetric start.", cause, ()), remedies=remedies)
    if verdict.healthy:
        return None
    dead = idle_units(fit, run.last) if fit.model.activation.rectifies else []
    leaky = Change("Leaky ReLU", partial(_changed, activation="leaky_relu"))
    if depth := next((depth for depth, layer in enumerate(dead, 1) if layer.all()), 0):
        cause = f"Every unit of layer {depth} is off at every point, so no gradient gets past it."
        remedies = (*verdict.remedies, *trials.confirmed([leaky])[1])[:2]
        return replace(named("Dead units.", cause, ()), remedies=remedies)
    suspects = list(_suspects(fit, network, run))
    if count := sum(int(layer.sum()) for layer in dead):
        units = counted(sum(network.hidden), "unit")
        cause = f"No example gives a gradient to {count} of its {units}."
        suspects.append(("Dead units.", replace(leaky, cause=cause)))
    wider = None
    # Width is to blame only where no other remedy is found, and more steps are no help.
    if not verdict.remedies and trials.longer and not trials.helps(trials.longer):
        hidden = tuple(max(2 * width, 8) for width in network.hidden)
        cause = f"More steps do not help, but {', '.join(map(str, hidden))} units do."
        wider = Change("More units", partial(_redrawn, hidden=hidden), cause)
        suspects.append(("Too small to fit.", wider))
    for headline, change in suspects:
        cause, remedies = trials.confirmed([change])
        if not cause and change is wider and not fit.classifies:
            cause, remedies = _wider_and_longer(change, trials)
        if cause:
            return named(headline, cause, remedies)
    return None


def _wider_and_longer(wider: Change, trials: Trials) -> tuple[str, tuple[Remedy, ...]]:
    """Noise in the targets keeps any loss from halving, so the two widths race for longer."""
    more, narrow = trials.more_steps, trials.longer
    if not (more and narrow):
        return "", ()
    both = replace(wider, apply=lambda scene: wider.apply(more.apply(scene)))
    return trials.confirmed([both], lambda wide: wide.level < _WIDER_GAIN * narrow.level)


def _stays_symmetric(fit: FitObjective, run: Evidence) -> bool:
    """Rounding can part units that start alike, so the end is looked at too."""
    first, last = (fit.model.layers(w)[:-1] for w in (run.trace.w[0], run.last))
    alike = all((a == a[0]).all() for a in first) and all(np.allclose(b, b[0]) for b in last)
    return alike and max(map(len, first)) > 1


def _suspects(fit: FitObjective, network: Network, run: Evidence) -> Iterator[tuple[str, Change]]:
    """Each with its headline."""
    if network.activation == "identity":
        cause = "With no activation its layers add up to a linear model: tanh does better."
        yield "Only linear.", Change("Use tanh", partial(_redrawn, activation="tanh"), cause)
    if not 1 / CLEARLY <= network.init_scale <= CLEARLY:
        size = "large" if network.init_scale > 1 else "small"
        cause = f"Its weights start too {size}: the usual scale does better."
        yield "A poor start.", Change("Usual start", partial(_redrawn, init_scale=1.0), cause)
    sizes = layer_norms(fit, run.trace.w[:1])[:, 0]
    if fit.model.activation.limits and CLEARLY ** (len(sizes) - 1) * sizes[0] < sizes[-1]:
        cause = f"The gradient vanishes: it starts at {number(sizes[0], 2)} in layer 1, "
        cause += f"and {number(sizes[-1], 2)} at the output."
        yield "Vanishing gradient.", Change("Use ReLU", partial(_redrawn, activation="relu"), cause)


def _changed(scene: Scene, **changes: Any) -> Scene:
    if not (scene.fit and scene.fit.network):
        return scene
    return scene.replace(problem=scene.fit.replace(model=scene.fit.network.replace(**changes)))


def _redrawn(scene: Scene, **changes: Any) -> Scene:
    runs = tuple(run.replace(start=None) for run in scene.runs)
    return _changed(scene.replace(start=(), runs=runs), **changes)
