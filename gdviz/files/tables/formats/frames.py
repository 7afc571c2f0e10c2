"""A data frame as R and pandas print it: row names, then columns aligned to the right."""

import re
from itertools import pairwise

from gdviz.common.errors import InputError

_LONGEST = 1 << 20  # R prints at most 99,999 values
_PROMPT = re.compile(r"(?m)^(?:(?:##|#>) |(?:>{1,3}|In ?\[\d+\]:) .*|Out ?\[\d+\]:|```\w*)|\\$")
_SIZE = re.compile(r"(?m)^\[\d+ rows x \d+ columns\]\s*\Z")
_GAP = re.compile(r"\s\.\.\.(?:\s|$)")
_TWO_CELLS = re.compile(r"(?m)  |^[-\d.,]+ [-\d.,]+(?: |$)")
_CUT = re.compile(r"(?m)^(?:## |#> )?(?:# \S+ (?:with )?[\d,]+ more (?:row|var)| ?\[ reached )")


def without_padding(text: str) -> str:
    """The frame with tabs between its cells, which may hold spaces, or any other text as it is."""
    end = "\n".join(text[-2000:].splitlines())
    if _CUT.search(end) or (_SIZE.search(end) and _GAP.search(text)):
        raise InputError("this printout leaves rows or columns out; save the whole table as CSV")
    if len(text) > _LONGEST or "\t" in text:
        return text
    printed = _SIZE.sub("", _PROMPT.sub("", "\n".join(text.replace("\xa0", " ").splitlines())))
    panels: list[list[str]] = []  # a wide frame is printed a few columns at a time
    for line in filter(None, map(str.rstrip, printed.split("\n"))):
        if line[0] == " ":
            panels.append([])
        elif not panels:
            return text
        panels[-1].append(line)
    if len(set(map(len, panels))) != 1 or len(panels[0]) < 3:
        return text
    columns: list[list[str]] = []
    for panel in panels:
        names, *cells = _columns(panel) or [[]]
        if not cells or len(set(names)) < len(names) or names != [*columns, names][0]:
            return text
        columns = (columns or [names]) + cells
    return "\n".join(map("\t".join, zip(*columns, strict=True))).lstrip("\t")


def _columns(lines: list[str]) -> list[list[str]]:
    """The row names, then a column for each place where a word ends in every line."""
    if len(set(map(len, lines))) > 1 or re.search('[|;"]', lines[0]):
        return []
    places = [*zip(*lines, strict=True), (" ",)]
    blank = [set(place) == {" "} for place in places]
    ends = [at for at in range(1, len(places)) if blank[at] and " " not in places[at - 1]]
    indent = len(lines[0]) - len(lines[0].lstrip())
    gaps = [at for at in range(indent) if blank[at]]
    edges = [0, gaps[-1], *(at for at in ends if at > indent)] if gaps else []
    columns = [[line[start:end].strip() for line in lines] for start, end in pairwise(edges)]
    return [] if any(_TWO_CELLS.search("\n".join(cells)) for cells in columns[1:]) else columns
