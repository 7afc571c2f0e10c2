"""What each command does. Each imports only what it needs, so that the window opens sooner."""

import gc
import re
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from gdviz.cli.arguments import existing, scene_index
from gdviz.common.errors import InputError
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import is_scene_file, read_deck
from gdviz.files.versions import read_version
from gdviz.scene.edits import with_view
from gdviz.scene.scene import Deck


def window(options: Namespace) -> None:
    gc.disable()  # loading makes many objects and frees none; the window then collects for itself
    from gdviz.ui.launch.app import launch

    path = existing(options.file) if options.file else None
    opened = read_version(path) if path and is_scene_file(path) else None
    index = scene_index(opened.deck, options) if opened else 0
    launch(path, opened, index, play=options.play, present=options.present)


def run(options: Namespace) -> None:
    from gdviz.cli.report import run_output

    print(run_output(options))


def export(options: Namespace) -> None:
    from gdviz.cli.source import chosen, warn
    from gdviz.files import export, script, trace_csv

    out = Path(options.out)
    export.require_exportable(out, [existing(options.file)])
    ending = out.suffix.lower()
    if options.all and ending not in (".pdf", ".html"):
        raise InputError("--all is for a PDF or a web page; other files hold one scene")
    if options.exercise and ending != ".ipynb":
        raise InputError("--exercise is for a notebook, whose name ends in .ipynb")
    source = chosen(options, whole=options.all or ending == ".html")
    warn(source, options)
    deck = source.deck
    if options.reveal:
        deck = deck.replace(scenes=tuple(with_view(s, hide_future=False) for s in deck.scenes))
    if ending == ".html":
        from gdviz.files.web import write_page

        write_page(out, deck)
    elif ending == ".csv":
        trace_csv.write_trace(out, deck.scenes[0])
    elif ending == ".py":
        script.write_script(out, deck.scenes[0])
    elif ending == ".ipynb":
        script.write_notebook(out, deck.scenes[0], exercise=options.exercise)
    elif remark := _drawn(deck, out, options):
        print(remark)


def _drawn(deck: Deck, out: Path, options: Namespace) -> str:
    from gdviz.ui.export import Figure, export_handout, export_scene

    if not (sides := re.fullmatch(r"(\d{1,6})[x×](\d{1,6})", options.size.lower())):
        raise InputError(
            f"--size must be a width and a height, such as 1280x720, not {options.size}"
        )
    size = int(sides[1]), int(sides[2])
    figure = Figure(options.view, size, options.scale, options.step, options.dark, options.frames)
    if options.all:
        return export_handout(deck, out, figure)
    return export_scene(deck.scenes[0], out, figure)


def lessons(options: Namespace) -> None:
    paths = lesson_paths()
    for name, path in paths.items():
        print(f"{name:{max(map(len, paths))}}  {read_deck(path).title}")


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    command.__name__: command for command in (window, run, export, lessons)
}
