"""What gdviz is made of, and under which licences."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

from gdviz.common.paths import resource


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    licence: str
    text: str


def components() -> list[Component]:
    """gdviz first, then by name.

    A package's licence comes from its own metadata. The files in resources/licences cover what
    is no package or ships no text: each is a line naming the licence, a blank line and the notice.
    """
    notices = {_key(path.stem): _notice(path) for path in resource("licences").glob("*.txt")}
    found = notices.copy()
    for key, package in packages().items():
        files = licence_files(package)
        text = "\n\n".join(file.read_text("utf-8", "replace") for file in files)
        own = notices.get(key) or Component("", "", _licence_name(package), text)
        found[key] = Component(package.name, package.version, own.licence, own.text)
    return [found[key] for key in sorted(found, key=lambda key: (key != "gdviz", key))]


def packages() -> dict[str, Distribution]:
    """gdviz and all that it needs, without optional extras."""
    found, wanted = dict[str, Distribution](), ["gdviz"]
    while wanted:
        if (key := _key(wanted.pop())) not in found:
            with suppress(PackageNotFoundError):  # one that only another platform needs
                found[key] = distribution(key)
                wanted += _requirements(found[key])
    return found


def licence_files(package: Distribution) -> list[Path]:
    """Its own licence first. `package.files` is slow: it lists thousands of others."""
    pattern = r"(?im)^[^/\n]+\.dist-info/(?:licen[cs]e|copying|notice)[^,]*"
    names = re.findall(pattern, package.read_text("RECORD") or "")
    files = [Path(str(package.locate_file(name))) for name in names]
    return sorted(files, key=lambda file: (len(file.parts), "licen" not in file.name.lower(), file))


def _requirements(package: Distribution) -> Iterator[str]:
    for line in package.requires or ():
        if not re.search(r"\bextra\s*==", line):
            yield re.split(r"[^\w.-]", line)[0]


def _licence_name(package: Distribution) -> str:
    stated = package.metadata.json
    classes = [c.split(" :: ")[-1] for c in stated.get("classifier", ()) if c.startswith("License")]
    named = str(stated.get("license_expression") or stated.get("license", "")).strip()
    if not named or named.startswith("Copyright"):  # some put the whole text there
        return ", ".join(classes)
    return named.partition("\n")[0]


def _notice(path: Path) -> Component:
    licence, _, text = path.read_text("utf-8").partition("\n\n")
    return Component(path.stem.replace("_", " "), "", licence, text)


def _key(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
