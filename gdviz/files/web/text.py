"""A scene's title and notes as HTML that loads nothing and runs nothing."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

from gdviz.common.interrupt import checkpoint
from gdviz.pictures.maths import to_svg
from gdviz.scene.notes import MARK, Maths, run_mentions, split_maths, title_pieces
from gdviz.scene.scene import Scene

_EM = 22  # of the typesetter's units, so that maths looks as large as the text beside it
_BOX = re.compile(r'<svg [^>]*viewBox="([^"]*)"[^>]*>')


def maths_html(latex: str, typed: str = "") -> str:
    """Outlines in the text's colour, or what was typed if that cannot be typeset."""
    checkpoint()
    svg, typed = to_svg(latex), escape(typed or latex)
    if not (box := _BOX.search(svg)):
        return typed
    _, top, width, height = (float(side) / _EM for side in box[1].split())
    size = f"width:{width:.3f}em;height:{height:.3f}em;vertical-align:{-top - height:.3f}em"
    outlines = re.sub(r"(\.\d)\d+", r"\1", svg[box.end() :]).replace('"black"', '"currentColor"')
    return f'<svg role="img" aria-label="{typed}" viewBox="{box[1]}" style="{size}">{outlines}'


def title_html(title: str) -> str:
    pieces = title_pieces(title)
    return "".join(
        escape(p) if isinstance(p, str) else maths_html(p.latex, p.typed) for p in pieces
    )


def notes_html(scene: Scene) -> str:
    from markdown_it import MarkdownIt

    markdown, maths = split_maths(scene.notes)

    def filled(text: str, show: Callable[[Maths], str]) -> str:
        def formula(mark: re.Match[str]) -> str:  # an entity can spell a mark
            return show(maths[int(mark[1])]) if int(mark[1]) < len(maths) else ""

        return re.sub(rf"{MARK}(\d{{1,5}}){MARK}", formula, text)

    def text(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
        return filled(_with_run_colors(tokens[index].content, scene), _formula)

    def description(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
        return escape(tokens[index].content)

    parser = MarkdownIt("commonmark", {"html": False})
    rules: dict[str, Callable[..., str]] = {"text": text, "image": description}
    for name, rule in (rules | dict.fromkeys(("link_open", "link_close"), lambda *_: "")).items():
        parser.add_render_rule(name, rule)
    html = filled(parser.render(markdown), lambda formula: escape(formula.typed))  # as in code
    return re.sub(r"(</?)h\d>", r"\1h3>", html)


def _formula(maths: Maths) -> str:
    kind = "display" if maths.display else "maths"
    return f'<span class="{kind}">{maths_html(maths.latex, maths.typed)}</span>'


def _with_run_colors(text: str, scene: Scene) -> str:
    pieces, done = list[str](), 0
    for start, stop, run in run_mentions(text, scene):
        color = f"color:var(--run{scene.runs[run].color or 0})"
        pieces += escape(text[done:start]), f'<b style="{color}">{escape(text[start:stop])}</b>'
        done = stop
    return "".join([*pieces, escape(text[done:])])
