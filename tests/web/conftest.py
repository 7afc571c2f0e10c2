"""Opens pages as files in the system's Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from gdviz.files.web import page as pages
from gdviz.files.web import write_page
from gdviz.files.web.recording import Effort
from gdviz.scene.scene import Deck

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=chromium, args=FLAGS))
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails on any error or message in the console, or any request."""
    tabs, faults = [], []

    def visit(path, width=1280, **options):
        tabs.append(tab := browser.new_page(viewport={"width": width, "height": 900}, **options))
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tab.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        tab.goto(path.as_uri())
        return tab

    yield visit
    for tab in tabs:
        tab.close()
    assert faults == []


@pytest.fixture
def show(visit, tmp_path, monkeypatch):
    """Opens scenes as a page with few frames."""

    def show(*scenes, title="", about="", variants=10, **options):
        effort = Effort(variants, drawings=60 * variants, size=300_000, work=1e9)
        monkeypatch.setattr(pages, "FULL", effort)
        write_page(path := tmp_path / "page.html", Deck(scenes, title, about))
        tab = visit(path, **options)
        tab.wait_for_selector(".loaded")
        return tab

    return show
