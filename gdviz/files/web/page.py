"""Puts the text, the recorded scenes and the player into one HTML file."""

import base64
import hashlib
from dataclasses import replace
from html import escape
from pathlib import Path

from gdviz.common.errors import naming
from gdviz.common.interrupt import checkpoint, share_of_work
from gdviz.common.limits import OverLimit
from gdviz.common.paths import resource
from gdviz.engine.goal import goal_sentence
from gdviz.files.atomic import replacing
from gdviz.files.web.gestures import needs_window, run_choices
from gdviz.files.web.recording import FULL, LIGHT_EFFORT, Effort, record, usable_effort
from gdviz.files.web.text import notes_html, title_html
from gdviz.pictures.palette import DARK, LIGHT, Palette
from gdviz.scene.edits import with_view
from gdviz.scene.scene import Deck, Scene

MOST_BYTES = 20_000_000  # what mail still carries
MOST_SCENES = 60

# For all the scenes of a page. The bytes are compressed, and grow by a third as text.
_DECK_BYTES, _DECK_DRAWINGS, _DECK_SCENES = 2_000_000, 20_000, 8

_UNTITLED = "Gradient descent"
_ELSEWHERE = "Pointing at, clicking and dragging the things in a plot need the gdviz app."
_IN_PLACE_OF_N = "In place of the N key, choose the run from the list under the figure."
_SCRIPTS = "shapes.js", "plot.js", "player.js"


def write_page(path: Path, deck: Deck) -> None:
    page = _page(deck, FULL, "article")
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
    recordings = _recordings(deck, effort)
    sections = "".join(_section(deck, index, recordings[index]) for index in sorted(recordings))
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
<title>{escape(title or _UNTITLED)}</title>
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
<footer><span class="keys">← and → step the figure in view. Click it, and Space plays it.</span>
This page was made with gdviz.</footer>
<script>{script}</script>
</body>
</html>
"""


def _masthead(deck: Deck) -> str:
    words = deck.title or _UNTITLED * (len(deck.scenes) > 1)
    title = f"<h1>{title_html(words)}</h1>" if words else ""
    about = f"<p>{escape(deck.about)}</p>" if deck.about else ""
    entries = "".join(
        f'<li><a href="#scene-{number}">{title_html(scene.title or f"Scene {number}")}</a></li>'
        for number, scene in enumerate(deck.scenes, 1)
    )
    contents = f'<nav aria-label="Contents"><ol>{entries}</ol></nav>' * (len(deck.scenes) > 2)
    return f"<header>{title}{about}{contents}</header>\n" if title or about or contents else ""


def _recordings(deck: Deck, most: Effort) -> dict[int, str]:
    """Modest scenes go first, and what they leave of the page's allowance goes to the others."""
    count, recordings = len(deck.scenes), dict[int, str]()
    if count > MOST_SCENES:
        raise OverLimit(
            f"a page holds at most {MOST_SCENES} scenes, and this deck has {count}; "
            "split it, or export one scene with --scene"
        )
    size, drawings = (max(count / _DECK_SCENES, 1) * n for n in (_DECK_BYTES, _DECK_DRAWINGS))
    for done, index in enumerate(sorted(range(count), key=lambda i: usable_effort(deck.scenes[i]))):
        effort = replace(
            most,
            size=min(most.size, int(size / (count - done))),
            drawings=min(most.drawings, int(drawings / (count - done))),
        )
        with naming(f"scene {index + 1}"), share_of_work(done / count, 1 / count):
            recording = record(deck.scenes[index], effort)
        size, drawings = size - len(recording.packed), drawings - recording.drawings
        recordings[index] = base64.b64encode(recording.packed).decode()
        if sum(map(len, recordings.values())) > MOST_BYTES:
            largest = max(recordings, key=lambda i: len(recordings[i]))
            raise OverLimit(
                f"the page passes its limit of {MOST_BYTES / 1e6:g} MB with {done + 1} of its "
                f"{count} scenes; split the deck, or keep fewer controls or views in the largest "
                f"scenes, such as scene {largest + 1} ({len(recordings[largest]) / 1e6:.1f} MB)"
            )
    return recordings


def _section(deck: Deck, index: int, recording: str) -> str:
    scene, number, count = deck.scenes[index], index + 1, len(deck.scenes)
    place = f'<span class="place">{number} / {count}</span>' * (count > 1)
    title = f"<h2>{place}{title_html(scene.title)}</h2>" if scene.title or place else ""
    goal = f'<p class="goal"><b>Challenge</b> {escape(goal_sentence(scene))}</p>'
    aside = f'<p class="aside">{_ELSEWHERE}</p>' * needs_window(scene)
    aside += f'<p class="aside">{_IN_PLACE_OF_N}</p>' * bool(run_choices(scene))
    return (
        f'<section id="scene-{number}">{title}<div class="notes">{notes_html(scene)}{aside}'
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
