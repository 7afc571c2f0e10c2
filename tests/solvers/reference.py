"""Every solver and step rule again, from its paper, sharing no code with gdviz.

Each solver is a generator of iterates. `p` is the problem, `step(r, w, d)` gives the step size
along −d, and `p.batch(r)` the examples of step r.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import polar
from scipy.optimize import brentq, minimize
from scipy.special import expit

# The value, slope and curvature in the score, and the most that the curvature can be.
LOSSES = {
    "squared": (lambda s, y: (s - y) ** 2 / 2, lambda s, y: s - y, lambda s: 1 + 0 * s, 1),
    "logistic": (
        lambda s, y: np.logaddexp(0, -y * s),
        lambda s, y: -y * expit(-y * s),
        lambda s: expit(s) * expit(-s),
        0.25,
    ),
}


@dataclass
class Problem:
    features: np.ndarray
    y: np.ndarray
    loss: str
    reduction: str = "mean"
    l2: float = 0.0
    l1: float = 0.0
    box: tuple | None = None
    penalize_intercept: bool = False
    batch_size: int | None = None  # taken in the data's order
    clip: float | None = None

    def __post_init__(self):
        self.n = len(self.y)
        self.x = np.column_stack([np.ones(self.n), self.features])
        self.held = np.r_[float(self.penalize_intercept), np.ones(self.x.shape[1] - 1)]
        self.c = 1 / self.n if self.reduction == "mean" else 1
        self.everyone = range(self.n)
        self.epoch = math.ceil(self.n / (self.batch_size or self.n))

    def batch(self, r):
        m = self.batch_size or self.n
        return self.everyone[r % self.epoch * m :][:m]

    def share(self, batch):
        return 1 if self.reduction == "mean" else len(batch) / self.n

    def value(self, w):
        loss = self.c * LOSSES[self.loss][0](self.x @ w, self.y).sum()
        return loss + self.l2 / 2 * self.held @ w**2 + self.l1 * self.held @ abs(w)

    def example_gradient(self, w, i):
        return LOSSES[self.loss][1](self.x[i] @ w, self.y[i]) * self.x[i]

    def pooled(self, gradients):
        return np.mean(gradients, 0) if self.reduction == "mean" else np.sum(gradients, 0)

    def smooth_gradient(self, w, batch):
        loss = self.pooled([self.example_gradient(w, i) for i in batch])
        return loss + self.share(batch) * self.l2 * self.held * w

    def gradient(self, w, r=None):
        batch = self.everyone if r is None else self.batch(r)
        g = self.smooth_gradient(w, batch) + self.share(batch) * self.l1 * self.held * np.sign(w)
        return g * min(1, self.clip / np.linalg.norm(g)) if self.clip else g

    def hessian(self, w):
        bends = LOSSES[self.loss][2](self.x @ w)
        return self.c * self.x.T @ np.diag(bends) @ self.x + self.l2 * np.diag(self.held)

    def curvature_along(self, j):
        return self.c * LOSSES[self.loss][3] * self.x[:, j] @ self.x[:, j] + self.l2 * self.held[j]

    def project(self, w):
        return np.where(self.held, np.clip(w, *self.box), w) if self.box else w

    def prox(self, w, step):
        return self.project(np.sign(w) * np.maximum(abs(w) - step * self.l1 * self.held, 0))


def gd(p, w, step, shrink=0):
    for r in itertools.count():
        g = p.gradient(w, r)
        yield (w := p.project(w - step(r, w, g) * g - shrink * p.held * w))


sgd = minibatch = gd


def perceptron(p, w, step):
    for r in itertools.count():
        x, y = p.x[r % p.n], p.y[r % p.n]
        yield (w := p.project(w + step(r, w, None) * y * x * (y * (w @ x) <= 0)))


def momentum(p, w, step, beta=0.9):
    v = 0
    for r in itertools.count():
        v = beta * v + p.gradient(w, r)
        yield (w := p.project(w - step(r, w, v) * v))


def nesterov(p, w, step, beta=0.9):
    before = w
    for r in itertools.count():
        u = w + beta * (w - before)
        g = p.gradient(u, r)
        before, w = w, p.project(u - step(r, u, g) * g)
        yield w


def _average(history, beta):
    """An exponential average, written out as its sum."""
    return sum((1 - beta) * beta**age * term for age, term in enumerate(reversed(history)))


def _scaled(p, w, step, direction, decay=0):
    """Steps along `direction` of all the gradients so far."""
    seen = []
    for r in itertools.count():
        seen.append(p.gradient(w, r))
        d = direction(np.array(seen))
        alpha = step(r, w, d)
        yield (w := p.project(w * (1 - alpha * decay * p.held) - alpha * d))


def adagrad(p, w, step, eps=1e-10):
    return _scaled(p, w, step, lambda g: g[-1] / (np.linalg.norm(g, axis=0) + eps))


def rmsprop(p, w, step, beta=0.9, eps=1e-8):
    return _scaled(p, w, step, lambda g: g[-1] / (_average(g**2, beta) ** 0.5 + eps))


def adadelta(p, w, step, beta=0.9, eps=1e-6):
    moves = []

    def direction(g):
        ratio = (_average(np.square(moves), beta) + eps) / (_average(g**2, beta) + eps)
        moves.append(ratio**0.5 * g[-1])
        return moves[-1]

    return _scaled(p, w, step, direction)


def adam(p, w, step, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=0, pick=lambda v: v[-1]):
    squares = []

    def direction(g):
        squares.append(_average(g**2, beta2))
        root = (pick(squares) / (1 - beta2 ** len(g))) ** 0.5
        return _average(g, beta1) / (1 - beta1 ** len(g)) / (root + eps)

    return _scaled(p, w, step, direction, weight_decay)


def amsgrad(p, w, step, **parameters):
    return adam(p, w, step, pick=lambda v: np.max(v, axis=0), **parameters)


def adamw(p, w, step, weight_decay=0.01, **parameters):
    return adam(p, w, step, weight_decay=weight_decay, **parameters)


def muon(p, w, step, beta=0.8, shapes=None):
    shapes = shapes or [(1, len(w))]
    cuts = np.cumsum([rows * columns for rows, columns in shapes])[:-1]

    def direction(g):
        parts = np.split(g[-1] + beta * _average(g, beta) / (1 - beta), cuts)
        layers = (part.reshape(shape) for part, shape in zip(parts, shapes, strict=True))
        return np.concatenate([polar(layer)[0].ravel() for layer in layers])

    return _scaled(p, w, step, direction)


def _proximal(p, w, d, r, step):
    alpha = step(r, w, d)
    return p.prox(w - alpha * d, alpha * p.share(p.batch(r)))


def ista(p, w, step):
    for r in itertools.count():
        yield (w := _proximal(p, w, p.smooth_gradient(w, p.everyone), r, step))


def fista(p, w, step):
    u, t = w, 1
    for r in itertools.count():
        after = _proximal(p, u, p.smooth_gradient(u, p.everyone), r, step)
        t_after = (1 + math.sqrt(1 + 4 * t**2)) / 2
        u, w, t = after + (t - 1) / t_after * (after - w), after, t_after
        yield w


def frank_wolfe(p, w, step):
    w = p.project(w)
    for r in itertools.count():
        g = p.gradient(w)
        corner = np.where(g > 0, *p.box)
        w = np.where(p.held, w + 2 / (r + 2) * (corner - w), w - g / p.curvature_along(0))
        yield w


def coordinate(p, w, step):
    for j in itertools.cycle(range(len(w))):
        alpha = 1 / p.curvature_along(j)
        moved = p.prox(w - alpha * p.smooth_gradient(w, p.everyone), alpha)
        yield (w := np.where(np.arange(len(w)) == j, moved, w))


def svrg(p, w, step):
    for r in itertools.count():
        if r % p.epoch == 0:
            snapshot, whole = w, p.smooth_gradient(w, p.everyone)
        batch = p.batch(r)
        d = p.smooth_gradient(w, batch) - p.smooth_gradient(snapshot, batch)
        yield (w := _proximal(p, w, d + p.share(batch) * whole, r, step))


def saga(p, w, step):
    table = np.zeros(p.x.shape)
    for r in itertools.count():
        batch = p.batch(r)
        d = p.smooth_gradient(w, batch) - p.pooled(table[batch] - table.mean(axis=0))
        table[batch] = [p.example_gradient(w, i) for i in batch]
        yield (w := _proximal(p, w, d, r, step))


def newton(p, w, step):
    for r in itertools.count():
        d = np.linalg.solve(p.hessian(w), p.gradient(w))
        yield (w := w - step(r, w, d) * d)


def bfgs(p, w, step):
    """In the form that updates the Hessian's estimate, and not its inverse."""
    estimate = np.eye(len(w))
    for r in itertools.count():
        d = np.linalg.solve(estimate, p.gradient(w))
        s = -step(r, w, d) * d
        y, image = p.gradient(w + s) - p.gradient(w), estimate @ s
        estimate = estimate + np.outer(y, y) / (y @ s) - np.outer(image, image) / (s @ image)
        yield (w := w + s)


def cg(p, w, step):
    d = g = p.gradient(w)
    for r in itertools.count():
        yield (w := w - step(r, w, d) * d)
        g, before = p.gradient(w), g
        d = g + max(0, g @ (g - before) / (before @ before)) * d
        d = d if g @ d > 0 else g


def step_rule(name, p, alpha, steps, warmup=None):
    visited = []

    def backtracking(r, w, d):
        halved = (alpha / 2**k for k in itertools.count())
        slope = max(p.gradient(w) @ d, 0)
        return next(a for a in halved if p.value(w - a * d) <= p.value(w) - 1e-4 * a * slope)

    def barzilai_borwein(r, w, d):
        visited.append(w)
        if r == 0:
            return alpha
        dw, dg = w - visited[-2], p.gradient(w) - p.gradient(visited[-2])
        return dw @ dw / (dw @ dg)

    def polyak(r, w, d):
        best = minimize(p.value, w, jac=p.gradient, hess=p.hessian, method="trust-exact", tol=1e-12)
        return (p.value(w) - best.fun) / (p.gradient(w) @ p.gradient(w))

    def silver(r, w, d):
        schedule = [math.sqrt(2)]
        for k in range(8):
            schedule = [*schedule, 1 + (1 + math.sqrt(2)) ** k, *schedule]
        return alpha * schedule[r]

    rule = {
        "constant": lambda r, w, d: alpha,
        "inverse": lambda r, w, d: alpha / (r + 1),
        "inverse_sqrt": lambda r, w, d: alpha / math.sqrt(r + 1),
        "cosine": lambda r, w, d: alpha * math.cos(math.pi * r / steps / 2) ** 2,
        "backtracking": backtracking,
        "exact": lambda r, w, d: brentq(lambda a: p.gradient(w - a * d) @ d, 0, 1e3, xtol=1e-15),
        "barzilai_borwein": barzilai_borwein,
        "polyak": polyak,
        "silver": silver,
    }[name]
    return lambda r, w, d: rule(r, w, d) * min(1, (r + 1) / (warmup or 1))
