"""The commands' arguments and help."""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from gdviz.common.errors import InputError
from gdviz.common.text import counted
from gdviz.common.version import VERSION
from gdviz.files.lessons import locate
from gdviz.models.activations import ACTIVATIONS
from gdviz.objectives.losses import LOSSES
from gdviz.scene.scene import Deck
from gdviz.scene.view import Pane
from gdviz.solvers.contract import SOLVERS

_FILE = "a .gdviz file, a table, or the name of a built-in lesson"
_OTHER_COMMANDS = """other commands (each has its own --help):
  gdviz run FILE         run a scene or a table without the window
  gdviz export FILE OUT  write a figure, web page, handout, notebook and more
  gdviz lessons          list the built-in lessons"""


def parse(argv: Sequence[str]) -> tuple[str, argparse.Namespace]:
    builders = {"run": _run, "export": _export, "lessons": _lessons}
    if argv and argv[0] in builders:
        return argv[0], builders[argv[0]]().parse_args(argv[1:])
    return "window", _window().parse_args(argv)


def existing(file: str) -> Path:
    path = locate(file)
    if not path.exists():
        cause = "no such file, and no built-in lesson of that name; `gdviz lessons` lists those"
        raise InputError(f"{file}: {cause}")
    return path


def scene_index(deck: Deck, options: argparse.Namespace) -> int:
    if options.scene is None:
        return 0
    if not 1 <= options.scene <= len(deck.scenes):
        has = counted(len(deck.scenes), "scene")
        raise InputError(f"{options.file}: there is no scene {options.scene}; it has {has}")
    return options.scene - 1


def _window() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "gdviz",
        description="Watch gradient descent at work.",
        epilog=_OTHER_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=_FILE)
    _add_scene(parser)
    parser.add_argument("--play", action="store_true", help="start playing at once")
    parser.add_argument("--present", action="store_true", help="start in presenter mode")
    parser.add_argument("--version", action="version", version=f"gdviz {VERSION}")
    return parser


def _run() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("gdviz run", description="Run a scene and report on it.")
    parser.add_argument("file", metavar="FILE", help=_FILE)
    _add_scene(parser)
    parser.add_argument("--json", action="store_true", help="print everything, as JSON")
    _add_table_and_model(parser)
    return parser


def _export() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "gdviz export", description="Write a scene, or a whole deck, to a file."
    )
    parser.add_argument("file", metavar="FILE", help=_FILE)
    parser.add_argument(
        "out", metavar="OUT", help="ends in png, svg, pdf, gif, mp4, csv, py, ipynb or html"
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--scene", type=int, metavar="N", help="counted from 1; default: the first, or all for html"
    )
    which.add_argument("--all", action="store_true", help="a PDF of every scene, with its notes")
    parser.add_argument(
        "--exercise", action="store_true", help="a notebook that leaves the update to be written"
    )
    parser.add_argument("--reveal", action="store_true", help="show an outcome that a scene hides")
    picture = parser.add_argument_group("pictures")
    views = ("all", *get_args(Pane))
    picture.add_argument("--view", choices=views, help="default: what the scene shows")
    picture.add_argument("--size", default="1280x720", metavar="WxH", help="default 1280x720")
    picture.add_argument("--scale", type=float, default=1.0, help="pixels for each unit of --size")
    picture.add_argument("--step", type=int, help="the playhead; default: as saved, or the end")
    picture.add_argument("--frames", type=int, default=150, help="at most; default 150")
    picture.add_argument("--dark", action="store_true", help="use the dark theme")
    _add_table_and_model(parser)
    return parser


def _lessons() -> argparse.ArgumentParser:
    return argparse.ArgumentParser("gdviz lessons", description="List the built-in lessons.")


def _names(text: str) -> list[str]:
    return next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])


def _widths(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError("give the units in each layer, such as 8,8") from None


def _add_scene(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scene", type=int, default=1, metavar="N", help="counted from 1")


def _add_table_and_model(parser: argparse.ArgumentParser) -> None:
    table = parser.add_argument_group("reading a table (columns by name, or by number from 1)")
    table.add_argument("--target", metavar="COL", help="the column to predict")
    table.add_argument(
        "--features", type=_names, metavar="A,B", help="the columns to predict it from"
    )
    table.add_argument("--positive", metavar="LABEL", help="the +1 class; default: the larger")
    table.add_argument("--negative", metavar="LABEL", help="the −1 class; default: all others")
    table.add_argument("--sheet", metavar="NAME")
    table.add_argument("--delimiter", metavar="MARK", help="needed only if it is ambiguous")
    table.add_argument("--decimal", metavar="MARK", help="likewise: point or comma")
    table.add_argument("--header", action=argparse.BooleanOptionalAction, help="likewise")
    table.add_argument(
        "--transpose", action=argparse.BooleanOptionalAction, help="each row is a variable"
    )
    table.add_argument(
        "--stack", action=argparse.BooleanOptionalAction, help="x y x y is one table"
    )
    order = table.add_mutually_exclusive_group()
    order.add_argument("--day-first", action="store_true", default=None, help="1/2/2024 is in Feb")
    order.add_argument("--month-first", dest="day_first", action="store_false", help="or in Jan")
    table.add_argument(
        "--encoding", metavar="NAME", help="such as cp1251; default: UTF-8 or cp1252"
    )
    model = parser.add_argument_group("model and solver (these override a scene's own)")
    model.add_argument("--loss", metavar="NAME", help=", ".join(LOSSES))
    model.add_argument("--hidden", type=_widths, metavar="8,8", help="a network's hidden layers")
    model.add_argument("--activation", metavar="NAME", help=", ".join(ACTIVATIONS))
    model.add_argument("--l2", type=float)
    model.add_argument("--l1", type=float)
    model.add_argument("--degree", type=int)
    model.add_argument("--no-intercept", dest="intercept", action="store_false", default=None)
    model.add_argument("--standardize", action="store_true", default=None)
    model.add_argument("--solver", metavar="NAME", help=", ".join(SOLVERS))
    model.add_argument("--step-size", type=float, help="default: automatic")
    model.add_argument("--steps", type=int)
