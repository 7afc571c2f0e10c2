"""Keys by each platform's conventions. They are written as on Linux and Windows."""

import re
import sys

# Qt reads Ctrl as ⌘ on macOS. There ⌘M minimises, and a MacBook has no F keys, Home, End, Page Up
# or Page Down without fn. Those that a clicker sends stay, behind a key that the laptop has.
_ON_MAC = {
    "Ctrl+M": ("Ctrl+Shift+N",),
    "Ctrl+Y": (),
    "F1": ("Ctrl+/",),
    "F2": ("Ctrl+R",),
    "F5": ("Ctrl+Return", "F5"),
    "Home": ("Alt+Left", "Home"),
    "End": ("Alt+Right", "End"),
    "Del": ("Backspace", "Del"),
}
_MAC_MODIFIERS = {"Alt+": "⌥", "Shift+": "⇧", "Ctrl+": "⌘"}  # in the order that macOS prints them
_MAC_NAMES = {"Return": "↩", "Backspace": "⌫", "Del": "⌦"}
_NAMES = {"PgDown": "Page Down", "PgUp": "Page Up", "Del": "Delete", "Return": "Enter"}
_ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}


def keys_on(keys: str, platform: str = sys.platform) -> list[str]:
    """`keys` has alternatives separated by "|". One that starts with "mac:" is only for macOS."""
    written = [key for key in keys.split("|") if key]
    if platform != "darwin":
        return [key for key in written if not key.startswith("mac:")]
    own = (each for key in written for each in _ON_MAC.get(key, (key.removeprefix("mac:"),)))
    return list(dict.fromkeys(own))


def spelled(key: str, platform: str = sys.platform) -> str:
    """As help prints it."""
    name = re.sub(r"(Ctrl|Shift|Alt)\+", "", key)
    if platform != "darwin":
        return key.removesuffix(name) + (_NAMES | _ARROWS).get(name, name)
    held = "".join(symbol for word, symbol in _MAC_MODIFIERS.items() if word in key)
    return held + (_NAMES | _ARROWS | _MAC_NAMES).get(name, name)


def hint(keys: str, platform: str = sys.platform) -> str:
    """The key to name on a button or in a message."""
    return spelled(keys_on(keys, platform)[0], platform)
