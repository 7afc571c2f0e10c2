import platform

from PySide6.QtCore import qVersion

from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.ui.panels.about import AboutDialog


def opened(window):
    window.dialogs.about()
    return window.findChild(AboutDialog)


def test_it_gives_the_versions_and_opens_on_gdviz(window):
    about = opened(window)
    assert f"Python {platform.python_version()} · Qt {qVersion()}" in about.versions.text()
    assert "The gdviz maintainers" in about.text.toPlainText()


def test_every_dataset_is_credited(user):
    about = opened(user.window)
    about.parts.setCurrentRow(0)
    for dataset in BUILTIN_DATASETS.values():
        assert dataset.file in about.text.toPlainText()


def test_a_licence_is_shown_as_written(window):
    about = opened(window)
    names = [about.parts.item(row).text().strip() for row in range(about.parts.count())]
    about.parts.setCurrentRow(names.index("Qt"))
    assert "Free Software Foundation, Inc. <https://fsf.org/>" in about.text.toPlainText()
