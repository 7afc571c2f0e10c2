"""What each command does. Qt is imported only by those that draw."""

import re
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from gdviz.cli.report import run_output
from gdviz.cli.source import chosen_scene, existing, scene_index
from gdviz.common.errors import InputError
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import is_scene_file, read_deck
from gdviz.files.versions import read_version


def window(options: Namespace) -> None:
    from gdviz.ui.launch.app import launch

    path = existing(options.file) if options.file else None
    opened = read_version(path) if path and is_scene_file(path) else None
    index = scene_index(opened.deck, options) if opened else 0
    launch(path, opened, index, play=options.play, present=options.present)


def run(options: Namespace) -> None:
    print(run_output(options))


def export(options: Namespace) -> None:
    from gdviz.files.export import TEXT_WRITERS, checked_ending, require_not_input, write_text

    out = Path(options.out)
    require_not_input(out, [existing(options.file)])
    if checked_ending(out) in TEXT_WRITERS:
        write_text(chosen_scene(options).scene, out)
        return
    from gdviz.ui.export import Figure, export_scene

    if not (sides := re.fullmatch(r"(\d{1,6})[x×](\d{1,6})", options.size.lower())):
        raise InputError(
            f"--size must be a width and a height, such as 1280x720, not {options.size}"
        )
    size = int(sides[1]), int(sides[2])
    picture = Figure(options.view, size, options.scale, options.step, options.dark, options.frames)
    if remark := export_scene(chosen_scene(options).scene, out, picture):
        print(remark)


def lessons(options: Namespace) -> None:
    paths = lesson_paths()
    for name, path in paths.items():
        print(f"{name:{max(map(len, paths))}}  {read_deck(path).title}")


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    command.__name__: command for command in (window, run, export, lessons)
}
