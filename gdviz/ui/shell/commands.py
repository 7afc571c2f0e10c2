"""Every command, with its place in the menus and its keys."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from gdviz.common.limits import MAX_CLASSES
from gdviz.files.lessons import lesson_paths
from gdviz.pictures.by_hand import why_not_by_hand
from gdviz.scene.edits import with_view
from gdviz.scene.overlays import OVERLAYS, overlay_objection
from gdviz.scene.view import CONTROL_NAMES, Control, Overlay
from gdviz.ui.documents.document import Document
from gdviz.ui.shell.actions import Command, Entry, Submenu, Table
from gdviz.ui.shell.dialogs import Dialogs
from gdviz.ui.shell.workspace import Workspace

_OVERLAY_KEYS: dict[Overlay, str] = {"arrows": "A", "field": "G", "bounds": "T"}


def command_table(window: Workspace, dialogs: Dialogs) -> Table:
    return {
        "&File": _file(window, dialogs),
        "&Edit": _edit(window, dialogs),
        "&View": _view(window),
        "&Play": _play(window),
        "&Lessons": _lessons(window, dialogs),
        "&Help": [
            Command("Keys and mouse", dialogs.keys, "F1", opens_dialog=True),
            Command("About gdviz", dialogs.about, opens_dialog=True),
        ],
    }


def surface_entries(window: Workspace) -> list[Entry]:
    document = window.document
    overlays: tuple[Overlay, ...] = (
        "arrows",
        "field",
        "basins",
        "axes",
        "upper_model",
        "path",
        "level",
        "losses",
        "margin",
    )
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
    overlays: tuple[Overlay, ...] = ("bounds", "cloud", "average")
    return [
        _switch(document, "Log vertical axis", "log_y", "L"),
        _switch(document, "Log horizontal axis", "log_x", "Shift+L"),
        None,
        *(_overlay(document, name) for name in overlays),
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
        Command("Quit", window.close, "Ctrl+Q"),
    ]


def _edit(window: Workspace, dialogs: Dialogs) -> list[Entry]:
    document, data = window.document, window.card_grid.data
    no_data = partial(_why_no_data, document)

    def on_pointed(act: Callable[[int], None]) -> Callable[[], None]:
        def run() -> None:
            frame = window.scheduler.frame
            if frame and frame.hovered is not None:
                window.context.hovered.emit(None)
                act(frame.hovered)

        return run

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
        Command(
            "Spray",
            partial(data.toggle_tool, "spray"),
            "Y",
            lambda: data.editor.tool == "spray",
            no_data,
        ),
        Command(
            "Erase",
            partial(data.toggle_tool, "erase"),
            "W",
            lambda: data.editor.tool == "erase",
            no_data,
        ),
        Command(
            "Relabel the point under the pointer",
            on_pointed(data.editor.flip),
            "X",
            objection=no_data,
        ),
        Command(
            "Delete the point under the pointer",
            on_pointed(data.editor.delete),
            "Del|Backspace",
            objection=no_data,
        ),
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


def _view(window: Workspace) -> list[Entry]:
    document, presenter, card_grid = window.document, window.presenter, window.card_grid

    def maximized(key: int) -> Command:
        card = card_grid.cards[key - 1]
        title = ("data", "surface", "convergence", "explanation")[key - 1]
        return Command(
            f"Maximise the {title}",
            card.toggle_maximized,
            str(key),
            lambda: document.scene.view.maximized == card.pane,
        )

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
        None,
        *(maximized(key) for key in (1, 2, 3, 4)),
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

    def turn(by: int) -> None:
        if presenter.veil.blank:
            presenter.toggle_blank()
        else:
            document.go_to(document.index + by)

    def kept(control: Control) -> Command:
        def toggle() -> None:
            controls = _toggled(document.scene.view.controls, control)
            document.edit("Change kept controls", lambda scene: with_view(scene, controls=controls))

        return Command(
            f"Keep: {CONTROL_NAMES[control]}",
            toggle,
            checked=lambda: control in document.scene.view.controls,
        )

    return [
        Command("Gallery of lessons…", dialogs.lessons, "Ctrl+L", opens_dialog=True),
        Submenu("Open a lesson", list_lessons),
        None,
        Command("Next scene", partial(turn, 1), "PgDown"),
        Command("Previous scene", partial(turn, -1), "PgUp"),
        Command("Add this scene to the deck", document.add_scene, "Ctrl+M"),
        Command("Edit the deck and notes…", dialogs.deck, "Ctrl+K", opens_dialog=True),
        Command("Reset to the scene as written", document.reset_scene, "Ctrl+Backspace|Shift+R"),
        None,
        Command("Present", presenter.toggle, "F5|Shift+F5", lambda: presenter.active),
        Submenu("Present on", presenter.fill_screens),
        Submenu("Controls to keep while presenting", [kept(control) for control in CONTROL_NAMES]),
        Command("Blank the screen", presenter.toggle_blank, "B|."),
        Command("Spotlight", presenter.toggle_spotlight, "S", lambda: presenter.veil.spotlight),
        Command("Leave presenter mode", presenter.escape, "Esc"),
    ]


def _switch(document: Document, text: str, field: str, keys: str = "") -> Command:
    def is_on() -> bool:
        return getattr(document.scene.view, field)

    return Command(text, lambda: document.set_view(**{field: not is_on()}), keys, is_on)


def _overlay(document: Document, name: Overlay) -> Command:
    return Command(
        OVERLAYS[name],
        lambda: document.set_view(overlays=_toggled(document.scene.view.overlays, name)),
        _OVERLAY_KEYS.get(name, ""),
        lambda: name in document.scene.view.overlays,
        lambda: overlay_objection(document.scene, name),
    )


def _toggled(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(sorted(set(names) ^ {name}))


def _why_no_data(document: Document) -> str | None:
    return None if document.scene.fit else "A formula has no data"
