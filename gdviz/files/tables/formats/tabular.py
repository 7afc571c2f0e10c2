"""A LaTeX tabular, as lecture notes hold small tables."""

import re

_ROW = re.compile(r"&[^&\n]{0,200}\\\\")
_BODY = re.compile(r"\\begin\{(?:tabular|array|[bpv]?matrix)\}(?:\{(?:[^{}]|\{[^{}]*+\})*+\})?")
_MARKUP = re.compile(r"(?<!\\)%.*|\\(?:hline|(?:top|mid|bottom)rule|text\w*|math\w+)|[$\\{}]")


def without_latex(text: str) -> str:
    """The table with tabs between its cells, or any other text as it is."""
    if not _ROW.search(text, 0, 4096):
        return text
    body = _BODY.split(text, maxsplit=1)[-1].partition(r"\end{")[0]
    rows = (" ".join(_MARKUP.sub("", row).split()) for row in body.split("\\\\"))
    return "\n".join(rows).replace("&", "\t")
