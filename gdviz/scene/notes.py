"""Finds the maths and the names of runs in a scene's notes and title."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gdviz.scene.scene import Scene

MARK = "\ue000"  # a private character, which Markdown takes for a letter

# As in Pandoc, inline maths hugs its dollars and no digit follows it: "$5 and $10" is text.
_BREAK = r"\\?\n(?![ \t]*\n)"
_BODY = rf"(?:[^$`\\\n]|\\.|{_BREAK})++"
_BRACKETED = rf"(?:[^`\\\n]|\\[^][()\n]|{_BREAK})++"
_PIECE = re.compile(
    rf"\\\[({_BRACKETED})\\\]|\$\$({_BODY})\$\$"
    rf"|\\\(({_BRACKETED})\\\)|\$(?!\s)({_BODY})(?<!\s)\$(?!\d)"
    rf"|\\.|{MARK}"
)


@dataclass(frozen=True)
class Maths:
    typed: str
    latex: str
    display: bool = False


class Mention(NamedTuple):
    start: int
    stop: int
    run: int


def split_maths(notes: str) -> tuple[str, list[Maths]]:
    """Markdown with each formula's place in the list between two marks, and that list."""
    found: list[Maths] = []

    def set_aside(match: re.Match[str]) -> str:
        typed, display, inline = match[0], match[1] or match[2], match[3] or match[4]
        if not (display or inline):
            return typed.replace(MARK, "\N{REPLACEMENT CHARACTER}")
        latex = rf"\displaystyle {display.strip()}" if display else inline.strip()
        found.append(Maths(typed, latex, bool(display)))
        return f"{MARK}{len(found) - 1}{MARK}"

    return _PIECE.sub(set_aside, notes), found


def title_pieces(title: str) -> list[str | Maths]:
    """A title is one line of plain text and maths. It is not Markdown."""
    text, found = split_maths(" ".join(title.split()))
    pieces = enumerate(text.split(MARK))
    return [found[int(piece)] if place % 2 else piece for place, piece in pieces if piece]


def run_mentions(text: str, scene: Scene) -> Iterator[Mention]:
    """Where plain text names one run and no other.

    A solver's name counts in any case. A label must be written as it is, since it may be an
    everyday word such as "Right".
    """
    meanings: dict[str, set[int]] = {}
    for index, (run, shown) in enumerate(zip(scene.runs, scene.run_names, strict=True)):
        own = {run.definition.label, run.definition.short_label}
        for name in {shown, *(own if run.name in own else ())}:
            for form in {name, name[0].lower() + name[1:]} if name in own else {name}:
                meanings.setdefault(form, set()).add(index)
    names = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    for match in re.finditer(rf"(?<![\w\-{MARK}])(?:{names})(?![\w-])", text):
        if len(runs := meanings[match[0]]) == 1:
            yield Mention(*match.span(), min(runs))
