"""Turns a command's FILE and flags into the scene to work on."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from gdviz.cli.arguments import existing, scene_index
from gdviz.common.errors import InputError, naming
from gdviz.files.scene_file import is_scene_file, read_deck
from gdviz.files.tables import TABLE_SETTINGS, import_table
from gdviz.scene.edits import with_problem
from gdviz.scene.problems import Fit, Network
from gdviz.scene.run import Run
from gdviz.scene.scene import Deck, Scene

_MODEL_FLAGS = ("loss", "l2", "l1", "degree", "intercept", "standardize")


class Source(NamedTuple):
    """The scenes asked for, and what was not taken from their table."""

    deck: Deck
    dropped: dict[str, int]
    warning: str = ""


def chosen(options: Namespace, *, whole: bool = False) -> Source:
    """One scene, or the `whole` deck unless the options name one."""
    path = existing(options.file)
    source = Source(read_deck(path), {}) if is_scene_file(path) else _from_table(path, options)
    deck = source.deck
    if options.scene is not None or not whole:
        deck = Deck((deck.scenes[scene_index(deck, options)],))
    with naming(options.file):
        if is_scene_file(path) and (flags := _given(options, *TABLE_SETTINGS)):
            flag = next(iter(flags)).replace("_", "-")
            raise InputError(f"--{flag} is for tables, and this is a scene file")
        scenes = tuple(_overridden(scene, options) for scene in deck.scenes)
        return source._replace(deck=deck.replace(scenes=scenes))


def warn(source: Source, options: Namespace) -> None:
    if source.warning:
        print(f"gdviz: {options.file}: {source.warning}", file=sys.stderr)


def _from_table(path: Path, options: Namespace) -> Source:
    with naming(options.file):
        imported = import_table(path, **_given(options, "loss", *TABLE_SETTINGS))
        scene = Scene(Fit(imported.dataset, imported.loss, task=imported.task), title=path.stem)
    return Source(Deck((scene,)), imported.dropped, imported.warning)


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
