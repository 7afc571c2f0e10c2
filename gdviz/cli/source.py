"""Turns a command's FILE and flags into the scene to work on."""

import csv
from argparse import Namespace
from pathlib import Path
from typing import Any

from gdviz.common.errors import InputError, naming
from gdviz.common.text import counted
from gdviz.files.lessons import locate
from gdviz.files.scene_file import is_scene_file, read_deck
from gdviz.objectives.losses import LOSSES
from gdviz.scene.edits import with_problem
from gdviz.scene.problems import Fit
from gdviz.scene.run import Run
from gdviz.scene.scene import Deck, Scene

_TABLE_FLAGS = ("target", "features", "positive", "negative", "sheet", "delimiter", "decimal")
_MODEL_FLAGS = ("loss", "l2", "l1", "degree", "intercept", "standardize")


def existing(file: str) -> Path:
    path = locate(file)
    if not path.exists():
        raise InputError(f"{file}: no such file, and no built-in lesson of that name")
    return path


def scene_index(deck: Deck, options: Namespace) -> int:
    if not 1 <= options.scene <= len(deck.scenes):
        has = counted(len(deck.scenes), "scene")
        raise InputError(f"{options.file}: there is no scene {options.scene}; it has {has}")
    return options.scene - 1


def chosen_scene(options: Namespace) -> tuple[Scene, dict[str, int]]:
    """The scene, and for a table the rows dropped from it, by reason."""
    path, dropped = existing(options.file), dict[str, int]()
    if is_scene_file(path):
        deck = read_deck(path)
    else:
        with naming(options.file):
            deck, dropped = _from_table(path, options)
    scene = deck.scenes[scene_index(deck, options)]
    with naming(options.file):
        if is_scene_file(path) and (flags := _given(options, *_TABLE_FLAGS, "header")):
            raise InputError(f"--{next(iter(flags))} is for tables, and this is a scene file")
        return _overridden(scene, options), dropped


def _from_table(path: Path, options: Namespace) -> tuple[Deck, dict[str, int]]:
    from gdviz.files.tables import Selection, TableOptions, read_table, select

    table = read_table(path, TableOptions(**_given(options, *_TABLE_FLAGS[4:], "header")))
    features = next(csv.reader([options.features or ""], skipinitialspace=True), [])
    choice = _given(options, "positive", "negative")
    if loss := LOSSES.get(options.loss):
        wants_labels = loss.on_margin or "positive" in choice
        choice["task"] = "classification" if wants_labels else None
    imported = select(table, Selection(options.target, tuple(features), **choice))
    loss_name = "logistic" if imported.task == "classification" else "squared"
    fit = Fit(imported.dataset, loss_name, task=imported.task)
    return Deck((Scene(fit, title=path.stem),)), imported.dropped


def _overridden(scene: Scene, options: Namespace) -> Scene:
    runs = (Run(options.solver),) if options.solver else scene.runs
    runs = tuple(run.replace(**_given(options, "step_size")) for run in runs)
    if model := _given(options, *_MODEL_FLAGS):
        if not isinstance(scene.problem, Fit):
            raise InputError(f"`{next(iter(model))}` is for a fit to data, not for a formula")
        scene = with_problem(scene, **model)
    return scene.replace(runs=runs, **_given(options, "steps"))


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}
