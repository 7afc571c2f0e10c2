"""Steps a second of plain SGD in PyTorch and scikit-learn. It runs in their own environment.

Each argument is `widths:batch`, as in 2-8-8-1:10. It prints JSON.
"""

import json
import sys
import warnings
from itertools import pairwise
from time import thread_time

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier

X = np.random.default_rng(0).normal(size=(250, 2))
Y = X[:, 0] * X[:, 1] > 0
STEPS = 1000


def pytorch(widths, batch):
    layers = [torch.nn.Linear(*pair) for pair in pairwise(widths)]
    parts = [part for layer in layers[:-1] for part in (layer, torch.nn.Tanh())]
    model, loss = torch.nn.Sequential(*parts, layers[-1]), torch.nn.BCEWithLogitsLoss()
    solver = torch.optim.SGD(model.parameters(), lr=0.03)
    x, y = (torch.as_tensor(array, dtype=torch.float32) for array in (X, Y[:, None]))
    for _ in range(STEPS):
        rows = slice(None) if batch == len(x) else torch.randint(len(x), [batch])
        solver.zero_grad()
        loss(model(x[rows]), y[rows]).backward()
        solver.step()


def scikit_learn(widths, batch):
    epochs = STEPS * batch // len(X)
    settings = {"solver": "sgd", "momentum": 0, "batch_size": batch, "n_iter_no_change": epochs}
    MLPClassifier(widths[1:-1], "tanh", max_iter=epochs, **settings).fit(X, Y)


def best_rate(train, case):
    widths, batch = case.split(":")
    times = []
    for _ in range(3):
        began = thread_time()
        train([int(width) for width in widths.split("-")], int(batch))
        times.append(thread_time() - began)
    return STEPS / min(times)


warnings.simplefilter("ignore")
torch.set_num_threads(1)  # which is its quickest on networks this small
TRAINERS = {"PyTorch": pytorch, "scikit-learn": scikit_learn}
rates = {c: {name: best_rate(train, c) for name, train in TRAINERS.items()} for c in sys.argv[1:]}
print(json.dumps(rates))
