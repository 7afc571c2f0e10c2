"""Turns a command's FILE and flags into the scene to work on."""

import csv
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from gdviz.common.errors import InputError, naming
from gdviz.common.text import counted
from gdviz.files.lessons import locate
from gdviz.files.scene_file import is_scene_file, read_deck
from gdviz.scene.edits import with_problem
from gdviz.scene.problems import Fit, Network
from gdviz.scene.run import Run
from gdviz.scene.scene import Deck, Scene

_TABLE_FLAGS = (
    *("target", "features", "positive", "negative", "sheet", "delimiter", "decimal"),
    *("header", "encoding", "day_first", "transpose"),
)
_MODEL_FLAGS = ("loss", "l2", "l1", "degree", "intercept", "standardize")


def existing(file: str) -> Path:
    path = locate(file)
    if not path.exists():
        raise InputError(f"{file}: no such file, and no built-in lesson of that name")
    return path


def scene_index(deck: Deck, options: Namespace) -> int:
    if options.scene is None:
        return 0
    if not 1 <= options.scene <= len(deck.scenes):
        has = counted(len(deck.scenes), "scene")
        raise InputError(f"{options.file}: there is no scene {options.scene}; it has {has}")
    return options.scene - 1


class Source(NamedTuple):
    """A scene, and what was not taken from its table."""

    scene: Scene
    dropped: dict[str, int]
    warning: str = ""


def chosen_scene(options: Namespace, *, warn: bool = True) -> Source:
    path = existing(options.file)
    if is_scene_file(path):
        deck = read_deck(path)
        source = Source(deck.scenes[scene_index(deck, options)], {})
    else:
        with naming(options.file):
            source = _from_table(path, options)
        scene_index(Deck((source.scene,)), options)
    if warn and source.warning:
        print(f"gdviz: {options.file}: {source.warning}", file=sys.stderr)
    with naming(options.file):
        if is_scene_file(path) and (flags := _given(options, *_TABLE_FLAGS)):
            flag = next(iter(flags)).replace("_", "-")
            raise InputError(f"--{flag} is for tables, and this is a scene file")
        return source._replace(scene=_overridden(source.scene, options))


def chosen_deck(options: Namespace) -> Deck:
    """Every scene of a file, unless one is asked for."""
    path = existing(options.file)
    if options.scene is not None or not is_scene_file(path) or _given(options, *_TABLE_FLAGS):
        return Deck((chosen_scene(options).scene,))
    deck = read_deck(path)
    with naming(options.file):
        return deck.replace(scenes=tuple(_overridden(scene, options) for scene in deck.scenes))


def _from_table(path: Path, options: Namespace) -> Source:
    from gdviz.files.tables import import_table

    features = next(csv.reader([options.features or ""], skipinitialspace=True), [])
    settings = _given(options, "loss", *_TABLE_FLAGS)
    settings["features"] = features
    imported = import_table(path, **settings)
    scene = Scene(Fit(imported.dataset, imported.loss, task=imported.task), title=path.stem)
    return Source(scene, imported.dropped, imported.warning)


def _overridden(scene: Scene, options: Namespace) -> Scene:
    changes, layers = _given(options, *_MODEL_FLAGS), _given(options, "hidden", "activation")
    if changes or layers:
        if not (fit := scene.fit):
            flag = next(iter(changes | layers))
            raise InputError(f"`{flag}` is for a fit to data, not for a formula")
        if layers:
            if not fit.network and "hidden" not in layers:
                raise InputError("--activation is for a network; give its layers with --hidden")
            changes["model"] = fit.network.replace(**layers) if fit.network else Network(**layers)
    runs = (Run(options.solver),) if options.solver else scene.runs
    runs = tuple(run.replace(**_given(options, "step_size")) for run in runs)
    if changes:
        scene = with_problem(scene, **changes)
    if scene.fit and "model" in changes:  # the weights of one model are no start for another
        scene, runs = scene.replace(start=()), tuple(run.replace(start=None) for run in runs)
    return scene.replace(runs=runs, **_given(options, "steps"))


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}
