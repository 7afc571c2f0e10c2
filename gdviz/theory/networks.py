"""What may keep a network from fitting. As in `causes`, each suspect must pass its trial."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from gdviz.common.arrays import blocks, norm
from gdviz.common.text import counted, number
from gdviz.models.network import NetworkModel
from gdviz.scene.scene import Scene
from gdviz.theory.evidence import CLEARLY
from gdviz.theory.trials import Change, Trials

_EXAMPLES_AT_ONCE = 2_000


def of_bad_units(trials: Trials) -> Iterator[Change]:
    run, network = trials.run, trials.scene.fit and trials.scene.fit.network
    fit = run.objective.fit
    if not (network and fit):
        return
    model: NetworkModel = fit.model  # type: ignore[assignment]
    first, last = model.layers(run.trace.w[0])[0], model.layers(run.last)[0]
    if len(first) > 1 and (first == first[0]).all() and np.allclose(last, last[0]):
        cause = "Its hidden units start alike, so they learn alike."
        yield Change("Random start", partial(_redrawn, init_scale=1.0), cause)
        return
    alive = [np.zeros(width, dtype=bool) for width in network.hidden]
    for some in blocks(fit.examples, _EXAMPLES_AT_ONCE):
        outputs = model.inputs(model.layers(run.last), fit.train.x[some])[1:]
        for layer, h in zip(alive, outputs, strict=True):
            layer |= model.activation.slope(h[model.bias :]).any(axis=1)
    dead = sum(int((~layer).sum()) for layer in alive)
    if dead and model.activation.rectifies:
        cause = (
            f"No example gives a gradient to {dead} of its {counted(sum(network.hidden), 'unit')}."
        )
        yield Change("Leaky ReLU", partial(_changed, activation="leaky_relu"), cause)
    sizes = [norm(layer.ravel()) for layer in model.layers(fit.gradient(run.trace.w[0]))]
    if not model.activation.rectifies and CLEARLY ** (len(sizes) - 1) * sizes[0] < sizes[-1]:
        cause = f"The gradient vanishes: at the start the first layer's is {number(sizes[0], 2)}, "
        cause += f"and the last's {number(sizes[-1], 2)}."
        yield Change("Use ReLU", partial(_redrawn, activation="relu"), cause)


def of_size(trials: Trials) -> Iterator[Change]:
    """Width is to blame only where more steps are no help."""
    network, longer = trials.scene.fit and trials.scene.fit.network, trials.longer
    if network and longer and not trials.helps(longer):
        hidden = tuple(max(2 * width, 8) for width in network.hidden)
        cause = f"It is too small: {', '.join(map(str, hidden))} units do better."
        yield Change("More units", partial(_redrawn, hidden=hidden), cause)


def _changed(scene: Scene, **changes: Any) -> Scene:
    if not (scene.fit and scene.fit.network):
        return scene
    return scene.replace(problem=scene.fit.replace(model=scene.fit.network.replace(**changes)))


def _redrawn(scene: Scene, **changes: Any) -> Scene:
    runs = tuple(run.replace(start=None) for run in scene.runs)
    return _changed(scene.replace(start=(), runs=runs), **changes)
