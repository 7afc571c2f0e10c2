"""Finds the maths in a scene's notes."""

import re
from dataclasses import dataclass

MARK = "\ue000"  # a private character, which Markdown takes for a letter

# As in Pandoc, inline maths hugs its dollars and no digit follows it: "$5 and $10" is text.
_BODY = r"(?:[^$`\\\n]|\\.|\\?\n(?![ \t]*\n))++"
_PIECE = re.compile(rf"\\.|{MARK}|\$\$({_BODY})\$\$|\$(?!\s)({_BODY})(?<!\s)\$(?!\d)")


@dataclass(frozen=True)
class Maths:
    typed: str
    latex: str
    display: bool = False


def split_maths(notes: str) -> tuple[str, list[Maths]]:
    """Markdown with each formula's place in the list between two marks, and that list."""
    found: list[Maths] = []

    def set_aside(match: re.Match[str]) -> str:
        typed, display, inline = match.group(0, 1, 2)
        if not (display or inline):
            return typed.replace(MARK, "\N{REPLACEMENT CHARACTER}")
        latex = rf"\displaystyle {display.strip()}" if display else inline
        found.append(Maths(typed, latex, bool(display)))
        return f"{MARK}{len(found) - 1}{MARK}"

    return _PIECE.sub(set_aside, notes), found
