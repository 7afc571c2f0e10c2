"""Puts the text, the recorded scenes and the player into one HTML file."""

import base64
import hashlib
from collections.abc import Iterator
from html import escape
from pathlib import Path

from gdviz.common.errors import naming
from gdviz.common.interrupt import checkpoint, share_of_work
from gdviz.common.limits import OverLimit
from gdviz.common.paths import resource
from gdviz.engine.goal import goal_sentence
from gdviz.files.atomic import replacing
from gdviz.files.web.recording import FULL, LIGHT_EFFORT, Effort, record
from gdviz.files.web.text import notes_html, title_html
from gdviz.pictures.palette import DARK, LIGHT, Palette
from gdviz.scene.edits import with_view
from gdviz.scene.scene import Deck, Scene

MOST_BYTES = 20_000_000  # what mail still carries
MOST_SCENES = 60

_SCRIPTS = "shapes.js", "plot.js", "player.js"


def write_page(path: Path, deck: Deck) -> None:
    page = _page(deck, FULL.shared_by(len(deck.scenes)), "article")
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")
        checkpoint()


def embedded_player(scene: Scene) -> str:
    """For a notebook's output. A frame keeps its styles and script apart from the notebook's."""
    if not (scene.view.playhead or scene.view.hide_future):
        scene = with_view(scene, playhead=scene.steps)
    page = escape(_page(Deck((scene,)), LIGHT_EFFORT, "embedded"))
    style = "width:100%;height:760px;border:0"
    return f'<iframe title="gdviz player" style="{style}" srcdoc="{page}"></iframe>'


def _page(deck: Deck, effort: Effort, kind: str) -> str:
    sections = "".join(_sections(deck, effort))
    script = "\n".join(resource("web", name).read_text(encoding="utf-8") for name in _SCRIPTS)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    style = resource("web", "page.css").read_text(encoding="utf-8")
    title = deck.title or (deck.scenes[0].title if len(deck.scenes) == 1 else "")
    return f"""<!doctype html>
<html lang="en" class="{kind}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title or "Gradient descent")}</title>
<link rel="icon" href="data:,">
<style>
:root {{ {_variables(LIGHT)} }}
:root.dark {{ {_variables(DARK)} }}
{style}</style>
</head>
<body>
<button id="theme" aria-pressed="false" aria-label="Dark theme" title="Dark theme">◐</button>
<main>
{_masthead(deck)}<noscript><p>The figures need JavaScript.</p></noscript>
{sections}</main>
<footer>Click a figure, and Space plays it and ← and → step it.
This page was made with gdviz, where points and the start can be dragged too.</footer>
<script>{script}</script>
</body>
</html>
"""


def _masthead(deck: Deck) -> str:
    title = f"<h1>{title_html(deck.title)}</h1>" if deck.title else ""
    about = f"<p>{escape(deck.about)}</p>" if deck.about else ""
    entries = "".join(
        f'<li><a href="#scene-{number}">{title_html(scene.title or f"Scene {number}")}</a></li>'
        for number, scene in enumerate(deck.scenes, 1)
    )
    contents = f'<nav aria-label="Contents"><ol>{entries}</ol></nav>' * (len(deck.scenes) > 2)
    return f"<header>{title}{about}{contents}</header>\n" if title or about or contents else ""


def _sections(deck: Deck, effort: Effort) -> Iterator[str]:
    count, sizes = len(deck.scenes), list[int]()
    if count > MOST_SCENES:
        raise OverLimit(
            f"a page holds at most {MOST_SCENES} scenes, and this deck has {count}; "
            "split it, or export one scene with --scene"
        )
    for number, scene in enumerate(deck.scenes, 1):
        with naming(f"scene {number}"), share_of_work((number - 1) / count, 1 / count):
            section = _section(scene, number, count, effort)
        sizes.append(len(section))
        if sum(sizes) > MOST_BYTES:
            largest = sizes.index(max(sizes))
            raise OverLimit(
                f"the page passes its limit of {MOST_BYTES / 1e6:g} MB at scene {number} of "
                f"{count}; split the deck there, or keep fewer controls or views in the largest "
                f"scenes, such as scene {largest + 1} ({sizes[largest] / 1e6:.1f} MB)"
            )
        yield section


def _section(scene: Scene, number: int, count: int, effort: Effort) -> str:
    place = f'<span class="place">{number} / {count}</span>' * (count > 1)
    title = f"<h2>{place}{title_html(scene.title)}</h2>" if scene.title or place else ""
    goal = f'<p class="goal"><b>Challenge</b> {escape(goal_sentence(scene))}</p>'
    recording = base64.b64encode(record(scene, effort)).decode()
    return (
        f'<section id="scene-{number}">{title}<div class="notes">{notes_html(scene)}'
        f'{goal if scene.goal else ""}</div>\n<figure tabindex="-1">'
        f'<script type="application/gzip">{recording}</script></figure></section>\n'
    )


def _variables(palette: Palette) -> str:
    """Each role's colour. Qt puts opacity first, and CSS puts it last."""
    colors = {name: value for name, value in vars(palette).items() if isinstance(value, str)}
    for role, series in palette.series.items():
        colors |= {f"{role}{k}": color for k, color in enumerate(series)}
    declared = (f"--{name}: #{color[-6:]}{color[1:-6]};" for name, color in colors.items())
    return " ".join([f"color-scheme: {'dark' if palette.dark else 'light'};", *declared])
