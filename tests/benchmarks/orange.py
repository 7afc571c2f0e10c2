"""Times the Gradient Descent widget of Orange3-Educational. Run by Orange's own interpreter."""

import json
import os
import resource
import subprocess
import sys
import time
from statistics import median

import numpy as np
from AnyQt.QtCore import QEvent, QObject
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent

SIZES = (100, 1000, 10_000)


class PaintWatch(QObject):
    painted = False

    def eventFilter(self, watched, event):
        self.painted |= event.type() == QEvent.Paint
        return False


def table(n, seed, labelled=True):
    random = np.random.default_rng(seed)
    y = np.resize([1.0, 0.0], n)
    x = random.normal(size=(n, 2)) + np.outer(2 * y - 1, [0.4, 0.25])
    columns = [ContinuousVariable("a"), ContinuousVariable("b")]
    if labelled:
        return Table.from_numpy(Domain(columns, DiscreteVariable("y", ("no", "yes"))), x, y)
    return Table.from_numpy(Domain(columns[:1], ContinuousVariable("y")), x[:, :1], x.sum(axis=1))


def until_painted(data):
    app.processEvents()
    watch.painted, began = False, time.perf_counter()
    widget.set_data(data)
    widget.show()
    while not watch.painted:
        app.processEvents()
    return time.perf_counter() - began


def least_squares_rate(n):
    widget.alpha = 0.02
    widget.set_data(table(n, 0, labelled=False))
    began = time.perf_counter()
    for _ in range(5000):
        widget.learner.step()
    return 5000 / (time.perf_counter() - began)


def launch():
    began = time.time()
    printed = subprocess.check_output([sys.executable, "-P", __file__, "first paint"])
    painted_at, megabytes = json.loads(printed.splitlines()[-1])
    return {"launch": painted_at - began, "memory": megabytes}


app, watch = QApplication([]), PaintWatch()
widget = OWGradientDescent()
widget.graph.viewport().installEventFilter(watch)
widget.resize(1280, 720)
until_painted(table(100, 0))
if "first paint" in sys.argv:
    found = [time.time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]
elif "launch" in sys.argv:
    found = launch()
elif "edit" in sys.argv:
    found = {n: 1000 * median(until_painted(table(n, seed)) for seed in range(9)) for n in SIZES}
else:
    found = {n: median(least_squares_rate(n) for _ in range(3)) for n in SIZES}
print(json.dumps(found), flush=True)
os._exit(0)
