"""Methods that give each weight its own step, from the gradients it has seen."""

from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.common.arrays import Array
from gdviz.solvers import needs
from gdviz.solvers.contract import Equation, Parameter, solver
from gdviz.solvers.oracle import Oracle
from gdviz.solvers.scales import Scales

Accumulator = Array | float

EPS = Parameter("ε", 1e-300, log=1e-12, about="Keeps the division finite", advanced=True)
MEMORY = Parameter("β", high=0.999999, about="How long squared gradients are remembered")
DECAY = Parameter(
    "decay", high=100.0, log=1e-4, about="Weight decay, apart from the gradient", role="decay"
)
_MOMENTS = {
    "beta1": Parameter(
        "β₁", high=0.999999, about="How long gradients are remembered", role="momentum"
    ),
    "beta2": replace(MEMORY, label="β₂", advanced=True),
    "eps": EPS,
}
_ADAPTIVE: dict[str, Any] = {
    "family": "Adaptive",
    "needs": [needs.box_at_most],
    "normalizes": True,
    "vectorized": True,
}

_MEAN = Equation(
    r"m \leftarrow \beta_1 m + (1 - \beta_1)\, g", "m_next = beta1 * m + (1 - beta1) * g"
)
_SQUARES = Equation(
    r"v \leftarrow \beta\, v + (1 - \beta)\, g^2", "v_next = beta * v + (1 - beta) * g**2"
)
_ADAM_SQUARES = Equation(
    r"v \leftarrow \beta_2 v + (1 - \beta_2)\, g^2", "v_next = beta2 * v + (1 - beta2) * g**2"
)
_UNBIASED_MEAN = Equation(r"\hat m = m / (1 - \beta_1^{r+1})", "m_hat = m_next / (1 - beta1**t)")
_UNBIASED_SQUARES = Equation(r"\hat v = v / (1 - \beta_2^{r+1})", "v_hat = v_next / (1 - beta2**t)")
_SCALED_STEP = Equation(
    r"w \leftarrow w - \alpha\, g / (\sqrt{v} + \epsilon)",
    "w_next = w - alpha * g / (sqrt(v_next) + eps)",
)
_ADAM_STEP = Equation(
    r"w \leftarrow w - \alpha\, \hat m / (\sqrt{\hat v} + \epsilon)",
    "w_next = w - alpha * m_hat / (sqrt(v_hat) + eps)",
)


def scaled_step(f: Oracle, w: Array, g: Array, scale: Array) -> Array:
    """w − α·scale·g, with a scale for each weight."""
    f.note(scale=scale)
    direction = scale * g
    return w - f.step_size(w, direction) * direction


@solver(
    "AdaGrad",
    citation="Duchi, Hazan and Singer 2011",
    parameters={"eps": EPS},
    rule=[Equation(r"v \leftarrow v + g^2", "v_next = v + g**2"), _SCALED_STEP],
    auto_step=lambda scales, **_: scales.reach / 4,
    anneals=True,
    **_ADAPTIVE,
)
def adagrad(
    f: Oracle, w: Array, v: Accumulator = 0.0, *, eps: float = 1e-10
) -> tuple[Array, Array]:
    """v ← v + g²;  w ← w − αg / (√v + ε)"""
    g = f.gradient(w)
    v = v + g * g
    return scaled_step(f, w, g, 1 / (np.sqrt(v) + eps)), v


@solver(
    "RMSProp",
    citation="Tieleman and Hinton 2012",
    parameters={"beta": MEMORY, "eps": EPS},
    rule=[_SQUARES, _SCALED_STEP],
    auto_step=lambda scales, **_: scales.bouncing_step,
    **_ADAPTIVE,
)
def rmsprop(
    f: Oracle, w: Array, v: Accumulator = 0.0, *, beta: float = 0.9, eps: float = 1e-8
) -> tuple[Array, Array]:
    """v ← βv + (1 − β)g²;  w ← w − αg / (√v + ε)"""
    g = f.gradient(w)
    v = beta * v + (1 - beta) * g * g
    return scaled_step(f, w, g, 1 / (np.sqrt(v) + eps)), v


@solver(
    "Adadelta",
    citation="Zeiler 2012",
    parameters={"beta": MEMORY, "eps": EPS},
    rule=[
        _SQUARES,
        Equation(
            r"d = g\, \sqrt{s + \epsilon} / \sqrt{v + \epsilon}",
            "d = g * sqrt(s + eps) / sqrt(v_next + eps)",
        ),
        Equation(
            r"s \leftarrow \beta\, s + (1 - \beta)\, d^2", "s_next = beta * s + (1 - beta) * d**2"
        ),
        Equation(r"w \leftarrow w - \alpha\, d", "w_next = w - alpha * d"),
    ],
    # Its moves start near √ε whatever the problem's units, so α has to supply them. Gradients
    # below √ε pass unscaled, and then 1/L is right.
    auto_step=lambda scales, eps, **_: max(
        scales.reach / (scales.steps * eps**0.5), 1 / scales.smoothness
    ),
    **_ADAPTIVE,
)
def adadelta(
    f: Oracle,
    w: Array,
    v: Accumulator = 0.0,
    s: Accumulator = 0.0,
    *,
    beta: float = 0.9,
    eps: float = 1e-6,
) -> tuple[Array, Array, Array]:
    """RMSProp with the size of recent moves, √s, in the numerator."""
    g = f.gradient(w)
    v = beta * v + (1 - beta) * g * g
    scale = np.sqrt(s + eps) / np.sqrt(v + eps)
    d = scale * g
    f.note(d=d)
    return scaled_step(f, w, g, scale), v, beta * s + (1 - beta) * d * d


def moments(
    g: Array, m: Accumulator, v: Accumulator, beta1: float, beta2: float
) -> tuple[Array, Array]:
    """Running means of the gradient and of its square."""
    return beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g * g


def unbiased_step(
    f: Oracle, w: Array, m: Array, v: Array, beta1: float, beta2: float, eps: float
) -> Array:
    """Adam's step. The means began at zero, so early ones are scaled up."""
    t = f.r + 1
    m_hat, v_hat = m / (1 - beta1**t), v / (1 - beta2**t)
    f.note(t=t, m_hat=m_hat, v_hat=v_hat)
    return scaled_step(f, w, m_hat, 1 / (np.sqrt(v_hat) + eps))


def _adam_step(scales: Scales, weight_decay: float = 0.0, **_: float) -> float:
    """The usual step, but not so long that the decay overshoots zero."""
    step = scales.averaged_step
    return min(step, 0.5 / weight_decay) if weight_decay else step


_ADAM: dict[str, Any] = {**_ADAPTIVE, "auto_step": _adam_step}


@solver(
    "Adam",
    citation="Kingma and Ba 2015",
    parameters=_MOMENTS,
    rule=[_MEAN, _ADAM_SQUARES, _UNBIASED_MEAN, _UNBIASED_SQUARES, _ADAM_STEP],
    **_ADAM,
)
def adam(
    f: Oracle,
    w: Array,
    m: Accumulator = 0.0,
    v: Accumulator = 0.0,
    *,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
) -> tuple[Array, Array, Array]:
    """Momentum's mean gradient, divided by RMSProp's scale."""
    m, v = moments(f.gradient(w), m, v, beta1, beta2)
    return unbiased_step(f, w, m, v, beta1, beta2, eps), m, v


@solver(
    "AMSGrad",
    citation="Reddi, Kale and Kumar 2018",
    parameters=_MOMENTS,
    rule=[
        _MEAN,
        _ADAM_SQUARES,
        Equation(r"p \leftarrow \max(p, v)", "p_next = max(p, v_next)"),
        _UNBIASED_MEAN,
        Equation(r"\hat v = p / (1 - \beta_2^{r+1})", "v_hat = p_next / (1 - beta2**t)"),
        _ADAM_STEP,
    ],
    **_ADAM,
)
def amsgrad(
    f: Oracle,
    w: Array,
    m: Accumulator = 0.0,
    v: Accumulator = 0.0,
    p: Accumulator = 0.0,
    *,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
) -> tuple[Array, Array, Array, Array]:
    """Adam with the peak p of v in place of v.

    This is PyTorch's variant, which corrects p for its bias as Adam does v. That correction
    fades, so a weight's step can still grow. The paper's has none, and its steps never do.
    """
    m, v = moments(f.gradient(w), m, v, beta1, beta2)
    p = np.maximum(p, v)
    return unbiased_step(f, w, m, p, beta1, beta2, eps), m, v, p


@solver(
    "AdamW",
    citation="Loshchilov and Hutter 2019",
    parameters={**_MOMENTS, "weight_decay": DECAY},
    rule=[
        _MEAN,
        _ADAM_SQUARES,
        _UNBIASED_MEAN,
        _UNBIASED_SQUARES,
        Equation(
            _ADAM_STEP.latex + r" - \alpha \cdot \mathrm{decay} \cdot \tilde w",
            _ADAM_STEP.arithmetic + " - alpha * weight_decay * penalized",
        ),
    ],
    **_ADAM,
)
def adamw(
    f: Oracle,
    w: Array,
    m: Accumulator = 0.0,
    v: Accumulator = 0.0,
    *,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
    weight_decay: float = 0.01,
) -> tuple[Array, Array, Array]:
    """Adam, then a decay of the weights that its scaling does not touch."""
    w_next, m, v = adam(f, w, m, v, beta1=beta1, beta2=beta2, eps=eps)
    penalized = f.penalized * w
    f.note(penalized=penalized)
    return w_next - f.last_step * weight_decay * penalized, m, v
