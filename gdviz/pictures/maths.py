"""Typesets a formula as SVG outlines."""

import re
import threading
from functools import lru_cache

from gdviz.pictures.latex_guard import is_tame

FONT_SIZE = 24.0
MOST_KEPT = 256
_SIGN = re.compile(r"((?:[=(,<>\[]|\\(?:leq?|geq?|approx|to|leftarrow))(?:\s|\\,)*)([-+])")

_one_at_a_time = threading.Lock()  # ziamath reads its font through one shared cursor


@lru_cache(maxsize=MOST_KEPT)
def to_svg(latex: str) -> str:
    """The formula in black, or nothing if it cannot be read. It takes tens of milliseconds."""
    if not is_tame(latex):
        return ""
    import ziamath

    ziamath.config.svg2 = False  # QtSvg reads only SVG Tiny
    latex = latex.replace(r"\kappa", r"\mathrm{\kappa}")  # the italic one looks like an x
    latex = _SIGN.sub(r"\1{\2}", latex)  # ziamath would space it like a subtraction
    try:
        with _one_at_a_time:
            return ziamath.Latex(latex, size=FONT_SIZE, inline=True, color="black").svg()
    except Exception:  # the parser raises many kinds, and users write some of these formulas
        return ""
