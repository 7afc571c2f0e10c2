"""The colour of each role, in the light and in the dark."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    dark: bool
    window: str
    card: str
    ink: str
    muted: str
    line: str
    accent: str
    on_accent: str
    tint: str  # behind a chosen button
    good: str  # behind a verdict
    warning: str
    bad: str
    error: str  # the text of a message
    veil: str  # over what a constraint rules out; translucent
    downhill: str  # the terms of an update, and their arrows
    carried: str
    shrink: str
    plus: str  # a positive weight or output
    minus: str
    classes: tuple[str, ...]
    shades: tuple[str, ...]  # behind each class; a yellow that is only dimmed turns to mud
    runs: tuple[str, ...]
    heights: tuple[str, ...]  # the surface, from low to high

    @property
    def series(self) -> dict[str, tuple[str, ...]]:
        """The roles that are numbered, such as "run0"."""
        return {
            "run": self.runs,
            "class": self.classes,
            "shade": self.shades,
            "height": self.heights,
        }


# The run and class colours follow Okabe and Ito's and Tol's colour-blind safe palettes.
LIGHT = Palette(
    dark=False,
    window="#f3f5f8",
    card="#ffffff",
    ink="#1c2430",
    muted="#5f6b7a",
    line="#d5dbe3",
    accent="#0072b2",
    on_accent="#ffffff",
    tint="#dcebf7",
    good="#ebf6f0",
    warning="#fdf4e0",
    bad="#fceceb",
    error="#b3261e",
    veil="#a6ffffff",
    downhill="#0072b2",
    carried="#9a4fb5",
    shrink="#b8336a",
    plus="#1f9a8a",
    minus="#8662b8",
    classes=(
        *("#e69f00", "#0072b2", "#cc79a7", "#009e73", "#882255"),
        *("#56b4e9", "#999933", "#332288", "#d55e00", "#666666"),
    ),
    shades=(
        *("#f6dca3", "#a3cce3", "#edcfdf", "#a3dccd", "#d4afc2"),
        *("#c2e4f7", "#dadab6", "#b6afd4", "#f0c5a3", "#c8c8c8"),
    ),
    runs=("#d55e00", "#009e73", "#9a4fb5", "#332288", "#cc3377", "#7a7a10", "#1b8fcf", "#6b4226"),
    heights=("#fffdf0", "#e3f0e6", "#c0dde2", "#a0c1d9", "#8ba4cd"),
)
DARK = Palette(
    dark=True,
    window="#10141a",
    card="#1a2029",
    ink="#eef2f6",
    muted="#9ba8b8",
    line="#364150",
    accent="#56b4e9",
    on_accent="#0b1520",
    tint="#24405a",
    good="#1b3129",
    warning="#372f1b",
    bad="#3c2226",
    error="#ff9a90",
    veil="#991a2029",
    downhill="#56b4e9",
    carried="#cf9bf0",
    shrink="#ff8fb8",
    plus="#3cc7b2",
    minus="#b08ce8",
    classes=(
        *("#f0b232", "#56b4e9", "#ee99c4", "#35d0a0", "#ff7373"),
        *("#99eeff", "#bbcc33", "#a99cff", "#ff8a4c", "#bbbbbb"),
    ),
    shades=(
        *("#5e2f1c", "#17426e", "#56264f", "#0e4a3e", "#5f1b2b"),
        *("#0f4a5a", "#33471a", "#322b73", "#672a12", "#3a4150"),
    ),
    runs=("#ff8a4c", "#35d0a0", "#cf9bf0", "#f0e442", "#ff7fb0", "#b5d96b", "#8fd3ff", "#d9b99b"),
    heights=("#285a80", "#20476f", "#1a355b", "#152445", "#10162d"),
)
