"""Every command, with its place in the menus and its keys."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from gdviz.common.limits import MAX_CLASSES
from gdviz.files.lessons import lesson_paths
from gdviz.pictures.by_hand import why_not_by_hand
from gdviz.scene.kept import kept_controls, with_kept
from gdviz.scene.layout import PANE_NAMES, possible_panes, shown_panes, with_pane
from gdviz.scene.overlays import OVERLAYS, overlay_objection
from gdviz.scene.view import CONTROL_NAMES, Control, Overlay, Pane
from gdviz.ui.documents.document import Document
from gdviz.ui.shell.actions import Command, Entry, Submenu, Table
from gdviz.ui.shell.dialogs import Dialogs
from gdviz.ui.shell.workspace import Workspace
from gdviz.ui.views.data.editor import Tool

_PANE_KEYS: dict[Pane, str] = {
    "data": "1",
    "surface": "2",
    "convergence": "3",
    "explain": "4",
    "network": "5",
}
_OF_CURVES: tuple[Overlay, ...] = ("bounds", "cloud", "average")
_OVERLAY_KEYS: dict[Overlay, str] = {"arrows": "A", "field": "G", "bounds": "T"}


def command_table(window: Workspace, dialogs: Dialogs, platform: str = sys.platform) -> Table:
    return {
        "&File": _file(window, dialogs),
        "&Edit": _edit(window, dialogs),
        "&View": _view(window, platform),
        "&Play": _play(window),
        "&Lessons": _lessons(window, dialogs),
        "&Help": [
            Command("Keys and mouse", dialogs.keys, "F1", opens_dialog=True),
            Command("About gdviz", dialogs.about, opens_dialog=True),
        ],
    }


def surface_entries(window: Workspace) -> list[Entry]:
    document = window.document
    overlays = [name for name in OVERLAYS if name not in (*_OF_CURVES, "by_hand")]
    return [
        *(_overlay(document, name) for name in overlays),
        None,
        Command("Pin the selected run as a ghost", window.ghosts.pin, "P"),
        Command(
            "Clear ghosts", window.ghosts.clear, "Shift+P", objection=window.ghosts.why_no_clearing
        ),
        None,
        _switch(document, "Equal units on both axes", "equal_aspect"),
        _switch(document, "Log height in 3D", "log_height"),
        Command("Fit the views to the scene", document.refit, "F"),
    ]


def convergence_entries(window: Workspace) -> list[Entry]:
    document = window.document
    return [
        _switch(document, "Log vertical axis", "log_y", "L"),
        _switch(document, "Log horizontal axis", "log_x", "Shift+L"),
        None,
        *(_overlay(document, name) for name in _OF_CURVES),
    ]


def layout_entries(window: Workspace) -> list[Entry]:
    document = window.document

    def objection(pane: Pane) -> str | None:
        if pane in possible_panes(document.scene):
            return None
        return _why_no_data(document) or "The model is not a network"

    def show(pane: Pane, shown: bool, **more: object) -> None:
        view = with_pane(document.scene, pane, shown).view
        layout = {"panes": view.panes, "large": view.large, "maximized": view.maximized}
        document.set_view(**layout | more)

    def commands(pane: Pane) -> tuple[Command, ...]:
        name, key, why = PANE_NAMES[pane], _PANE_KEYS[pane], partial(objection, pane)

        def shown() -> bool:
            return pane in shown_panes(document.scene)

        def large() -> bool:
            return shown() and document.scene.view.large == pane

        def alone() -> bool:
            return shown() and document.scene.view.maximized == pane

        def enlarge() -> None:
            wanted = None if large() else pane
            document.set_view(maximized=None)
            show(pane, True, large=wanted)

        def maximize() -> None:
            document.set_view(maximized=None if alone() else pane)

        return (
            Command(f"Show the {name}", lambda: show(pane, not shown()), f"Ctrl+{key}", shown, why),
            Command(f"Enlarge the {name}", enlarge, "", large, why),
            Command(f"Maximise the {name}", maximize, key, alone, why),
        )

    def usual() -> None:
        """From one view alone, it keeps the scene's layout: Undo would not bring that back."""
        if document.scene.view.maximized:
            document.set_view(maximized=None)
        else:
            document.set_view(panes=(), large=None)

    shows, enlargements, maximizings = zip(*map(commands, _PANE_KEYS), strict=True)
    return [
        *(*shows, None, *enlargements, None),
        Submenu("One view alone", maximizings),
        Command("Usual layout", usual, "0"),
    ]


def _file(window: Workspace, dialogs: Dialogs) -> list[Entry]:
    filing = window.filing

    def export(text: str, method: str, keys: str = "", **more: Any) -> Command:
        more.setdefault("opens_dialog", True)
        return Command(text, lambda: getattr(dialogs.exporter, method)(), keys, **more)

    return [
        Command("New", filing.new, "Ctrl+N"),
        Command("Open…", filing.choose_and_open, "Ctrl+O", opens_dialog=True),
        Submenu("Open recent", filing.fill_recent),
        Submenu("Recover unsaved work", filing.fill_drafts),
        None,
        Command("Save", filing.save, "Ctrl+S"),
        Command("Save as…", filing.save_as, "Ctrl+Shift+S", opens_dialog=True),
        Command(
            "Go back to the saved file",
            filing.revert,
            objection=lambda: None if window.document.path else "This has not been saved yet",
        ),
        None,
        export("Export figure…", "figure", "Ctrl+E"),
        export("Export animation…", "animation", "Ctrl+Shift+E"),
        export("Export trace as CSV…", "trace"),
        export(
            "Export dataset as CSV…", "dataset", objection=partial(_why_no_data, window.document)
        ),
        export("Export NumPy script…", "script"),
        export("Copy figure", "copy", "Ctrl+Shift+C", opens_dialog=False),
        None,
        export("Export deck as a web page…", "page"),
        export("Export deck as a PDF handout…", "handout"),
        export("Export notebook…", "notebook"),
        export("Export notebook with an exercise…", "exercise"),
        None,
        Command("Quit", window.close, "Ctrl+Q"),
    ]


def _edit(window: Workspace, dialogs: Dialogs) -> list[Entry]:
    document, data = window.document, window.card_grid.data
    no_data = partial(_why_no_data, document)

    def tool(name: Tool, keys: str) -> Command:
        toggle = partial(data.toggle_tool, name)
        return Command(name.title(), toggle, keys, lambda: data.editor.tool == name, no_data)

    def on_point(text: str, act: Callable[[int], None], keys: str) -> Command:
        def run() -> None:
            frame = window.scheduler.frame
            if frame and frame.hovered is not None:
                window.context.hovered.emit(None)
                act(frame.hovered)

        return Command(text, run, keys, objection=no_data)

    return [
        Command(
            "Undo",
            document.undo,
            "Ctrl+Z",
            objection=lambda: None if document.history.past else "Nothing to undo",
        ),
        Command(
            "Redo",
            document.redo,
            "Ctrl+Shift+Z|Ctrl+Y",
            objection=lambda: None if document.history.future else "Nothing to redo",
        ),
        None,
        Command("Paste a table…", window.filing.paste, "Ctrl+V", opens_dialog=True),
        Submenu("Classes", _classes(window)),
        tool("spray", "Y"),
        tool("erase", "W"),
        on_point("Relabel the point under the pointer", data.editor.flip, "X"),
        on_point("Delete the point under the pointer", data.editor.delete, "Del|Backspace"),
        Command(
            "Fit by hand",
            data.toggle_hand,
            "K",
            lambda: data.hand.is_on,
            lambda: why_not_by_hand(document.scene),
        ),
        Command("Clear all points", window.sidebar.problem.clear, objection=no_data),
        None,
        Command("Add a run", window.sidebar.add_run, "Ctrl+R"),
        Command(
            "Select the next run",
            lambda: document.set_view(
                selected=(document.scene.selected + 1) % len(document.scene.runs)
            ),
            "N",
        ),
        Command("Set the start and tolerance…", dialogs.start, "Ctrl+G", opens_dialog=True),
        Command("Choose a test function…", dialogs.functions, opens_dialog=True),
    ]


def _classes(window: Workspace) -> list[Entry]:
    document, data = window.document, window.card_grid.data

    def lacking(label: int = 0) -> str | None:
        if not (fit := document.scene.fit) or not fit.classifies:
            return "Only labelled points have classes"
        return None if label < len(fit.data.classes) else "There are not that many classes"

    def choose(label: int) -> None:
        data.choose_class(label)
        if (frame := window.scheduler.frame) and frame.hovered is not None:
            data.editor.flip(frame.hovered, label)

    return [
        Command(
            "Place the next class",
            lambda: data.choose_class(data.editor.label + 1),
            "C",
            objection=lacking,
        ),
        Command("Add a class", data.add_class, "Shift+C", objection=lacking),
        Command("Remove the chosen class", data.remove_class, objection=lacking),
        None,
        *(
            Command(f"Place class {k}", partial(choose, k), f"Alt+{k}", None, partial(lacking, k))
            for k in range(MAX_CLASSES)
        ),
    ]


def _view(window: Workspace, platform: str) -> list[Entry]:
    document, presenter, card_grid = window.document, window.presenter, window.card_grid

    def surface(text: str, mode: str, keys: str) -> Command:
        return Command(
            text,
            partial(card_grid.surface.choose, mode),
            keys,
            lambda: document.scene.view.surface == mode,
        )

    def letter(name: str) -> Command:
        choose = partial(document.set_view, letter=name)
        return Command(
            f"Call the objective {name}", choose, "", lambda: document.scene.view.letter == name
        )

    modes = [
        surface("Map", "map", "M"),
        surface("3D", "3d", "D"),
        surface("Sweep", "sweep", "Shift+M"),
    ]
    return [
        Submenu("Surface", [*modes, None, *surface_entries(window)]),
        Submenu("Convergence", convergence_entries(window)),
        Submenu("Notation", [letter(name) for name in "FJL"]),
        Submenu("Layout", layout_entries(window)),
        *(
            [Command("Minimise", window.showMinimized, "mac:Ctrl+M")]
            if platform == "darwin"
            else []
        ),
        None,
        Command("Dark theme", presenter.toggle_dark, "Ctrl+D", lambda: presenter.dark),
        Command("Larger text", partial(presenter.change_text_size, 1), "Ctrl+=|Ctrl++"),
        Command("Smaller text", partial(presenter.change_text_size, -1), "Ctrl+-"),
        Command("Usual text size", partial(presenter.change_text_size, 0), "Ctrl+0"),
    ]


def _play(window: Workspace) -> list[Entry]:
    document, player, transport = window.document, window.scheduler.player, window.transport
    return [
        Command("Play or pause", player.toggle, "Space"),
        Command("Step forward", partial(player.step, 1), "Right"),
        Command("Step back", partial(player.step, -1), "Left"),
        Command("Ten steps forward", partial(player.step, 10), "Shift+Right"),
        Command("Ten steps back", partial(player.step, -10), "Shift+Left"),
        Command("Restart", partial(document.seek, 0), "Home"),
        Command("Go to the end", lambda: document.seek(document.scene.steps), "End"),
        None,
        Command("Faster", partial(transport.change_speed, 1), "]"),
        Command("Slower", partial(transport.change_speed, -1), "["),
        Command("Reseed", transport.reseed, "R"),
        _switch(document, "Hide the future", "hide_future", "H"),
    ]


def _lessons(window: Workspace, dialogs: Dialogs) -> list[Entry]:
    document, presenter = window.document, window.presenter

    def list_lessons(menu: QMenu) -> None:
        menu.clear()
        for name, path in lesson_paths().items():
            menu.addAction(name.replace("-", " ").capitalize(), partial(window.filing.open, path))

    def click(by: int) -> None:
        hidden = document.scene.view.hide_future
        if presenter.veil.blank:
            presenter.toggle_blank()
        elif not presenter.active:
            document.go_to(document.index + by)
        else:
            window.status.dismiss()
            index = document.index
            window.clicker.forward() if by > 0 else window.clicker.back()
            if hidden and document.index == index and not document.scene.view.hide_future:
                announce_verdict()

    def announce_verdict() -> None:
        frame = window.scheduler.frame
        if frame and frame.results.verdict and "explain" not in shown_panes(document.scene):
            window.status.note(frame.results.verdict.full_text)

    def escape() -> None:
        window.pen.toggle() if window.pen.in_hand else presenter.escape()

    def kept(control: Control) -> Command:
        def is_kept() -> bool:
            return control in kept_controls(document.scene)

        def toggle() -> None:
            document.edit(with_kept, control, not is_kept())

        return Command(f"Keep: {CONTROL_NAMES[control]}", toggle, checked=is_kept)

    return [
        Command("Gallery of lessons…", dialogs.lessons, "Ctrl+L", opens_dialog=True),
        Submenu("Open a lesson", list_lessons),
        None,
        Command("Forward: play, reveal, next scene", partial(click, 1), "Down|PgDown"),
        Command("Back", partial(click, -1), "Up|PgUp"),
        Command("Next scene", lambda: document.go_to(document.index + 1), "Ctrl+]|Shift+PgDown"),
        Command("Previous scene", lambda: document.go_to(document.index - 1), "Ctrl+[|Shift+PgUp"),
        Command("Add this scene to the deck", document.add_scene, "Ctrl+M"),
        Command("Edit the deck and notes…", dialogs.deck, "Ctrl+K", opens_dialog=True),
        Command("Reset to the scene as written", document.reset_scene, "Ctrl+Backspace|Shift+R"),
        None,
        Command("Present", presenter.toggle, "F5|Shift+F5", lambda: presenter.active),
        Submenu("Present on", presenter.fill_screens),
        Submenu("Controls to keep while presenting", [kept(control) for control in CONTROL_NAMES]),
        Command(
            "Every control",
            presenter.summon,
            "E",
            lambda: presenter.summoned,
            lambda: None if presenter.active else "Every control is in sight already",
        ),
        Command("Pen", window.pen.toggle, "I", lambda: window.pen.in_hand),
        Command("Wipe the ink", window.pen.wipe, "Shift+I"),
        Command("Blank the screen", presenter.toggle_blank, "B|."),
        Command("Spotlight", presenter.toggle_spotlight, "S", lambda: presenter.veil.spotlight),
        Command("Leave presenter mode", escape, "Esc"),
    ]


def _switch(document: Document, text: str, field: str, keys: str = "") -> Command:
    def is_on() -> bool:
        return getattr(document.scene.view, field)

    return Command(text, lambda: document.set_view(**{field: not is_on()}), keys, is_on)


def _overlay(document: Document, name: Overlay) -> Command:
    def toggle() -> None:
        document.set_view(overlays=tuple(sorted({*document.scene.view.overlays} ^ {name})))

    return Command(
        OVERLAYS[name],
        toggle,
        _OVERLAY_KEYS.get(name, ""),
        lambda: name in document.scene.view.overlays,
        lambda: overlay_objection(document.scene, name),
    )


def _why_no_data(document: Document) -> str | None:
    return None if document.scene.fit else "A formula has no data"
