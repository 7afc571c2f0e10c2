"""The import dialog, driven as a user drives it."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QListWidget,
    QTableView,
    QWidget,
)

from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.files.tables import Selection, parse_table
from gdviz.ui.panels import import_dialog, import_origins
from gdviz.ui.panels.import_dialog import ImportDialog
from gdviz.ui.panels.import_origins import Origin, origin_of
from gdviz.ui.playback.lanes import Lane

PENGUINS = BUILTIN_DATASETS["penguins"]


class Driver:
    def __init__(self, qtbot, source, selection=None, current=None):
        origin = source if isinstance(source, Origin) else Origin(source, selection=selection)
        self.qtbot, self.dialog, self.results = qtbot, ImportDialog(origin, None, current), []
        qtbot.addWidget(self.dialog)
        self.dialog.imported.connect(self.results.append)
        self.dialog.open()

    def settled(self):
        self.qtbot.waitUntil(lambda: not self.dialog.findChild(Lane).busy, timeout=60_000)
        return self

    def control(self, name):
        return next(w for w in self.dialog.findChildren(QWidget) if w.accessibleName() == name)

    def text(self, name):
        return self.settled().dialog.findChild(QLabel, name).text()

    def choose(self, name, text):
        box = self.settled().control(name)
        assert box.isVisible()
        box.setCurrentIndex([box.itemText(i) for i in range(box.count())].index(text))

    def click(self, name):
        self.qtbot.mouseClick(self.settled().control(name), Qt.MouseButton.LeftButton)

    def tick(self, name):
        [item] = self.settled().control("Features").findItems(name, Qt.MatchFlag.MatchExactly)
        item.setCheckState(Qt.CheckState.Checked)

    def enter(self):
        self.qtbot.keyClick(self.dialog, Qt.Key.Key_Return)
        self.settled()
        return self.results[0] if self.results else None


def test_enter_accepts_the_suggestion_even_before_it_is_ready(qtbot):
    driver = Driver(qtbot, "x\ty\n1\t3\n2\t5\n4\t9\n")
    imported = driver.enter()
    assert (imported.task, imported.dataset.y.tolist()) == ("regression", [3, 5, 9])
    assert not driver.dialog.isVisible()


def test_a_repeated_header_under_group_names_is_asked_about(qtbot):
    driver = Driver(qtbot, "I,,II,\nx,y,x,y\n1,3,1,9\n2,4,2,7\n4,8,4,2\n")
    driver.click("One table")
    assert "6 rows used" in driver.text("status")
    driver.choose("Repeats", "Separate")
    assert "3 rows used" in driver.text("status")


def test_choosing_two_of_three_species(qtbot):
    driver = Driver(qtbot, PENGUINS.path)
    driver.choose("Target", "species")
    assert "151 of class Adelie, 68 of class Chinstrap, 123 of" in driver.text("status")
    driver.choose("Task", "Two classes")
    driver.choose("Positive class", "Chinstrap")
    driver.choose("Negative class", "Adelie")
    driver.click("None of the features")
    assert driver.enter() is None
    driver.tick("bill_length_mm")
    driver.tick("bill_depth_mm")
    assert driver.text("status").startswith("219 rows used, with 2 features: 68 of class Chinstrap")
    assert driver.text("details").startswith(
        "125 rows dropped: species is another class (123); bill_length_mm is missing (2)."
    )
    assert driver.enter().dataset.replace(source=PENGUINS.credit) == PENGUINS.load()


def test_a_given_selection_comes_first(qtbot):
    selection = Selection("body_mass_g", ("year",), task="regression")
    dataset = Driver(qtbot, PENGUINS.path, selection).enter().dataset
    assert (dataset.target, dataset.features) == ("body_mass_g", ("year",))


def test_numbers_can_be_made_classes(qtbot):
    driver = Driver(qtbot, "x,y\n1,3\n2,5\n4,9\n")
    driver.choose("Task", "Two classes")
    assert driver.enter().dataset.y.tolist() == [-1, -1, 1]


def test_ambiguity_is_asked_in_place(qtbot):
    driver = Driver(qtbot, "x;y\n1;1,250\n2;2,500\n3;7\n")
    assert driver.enter() is None
    assert "1,250 in column y is ambiguous" in driver.text("status")
    driver.click("Decimal comma: 1.250")
    assert driver.enter().dataset.y.tolist() == [1.25, 2.5, 7]


def test_reading_can_be_overruled(qtbot):
    driver = Driver(qtbot, "1,2\n3,4\n5,7\n6,9\n")
    driver.choose("Header", "Yes")
    assert driver.enter().dataset.x.tolist() == [[3], [5], [6]]


def test_sheets(qtbot, tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    for sheet, names in ((book.active, "ab"), (book.create_sheet("Second"), "uv")):
        for row in (list(names), [1, 2], [3, 5], [4, 9]):
            sheet.append(row)
    book.create_sheet("Blank")
    book.save(tmp_path / "book.xlsx")
    driver = Driver(qtbot, tmp_path / "book.xlsx")
    driver.choose("Sheet", "Blank")
    assert "empty" in driver.text("problem")
    driver.choose("Sheet", "Second")
    assert driver.enter().dataset.target == "v"


@pytest.mark.parametrize("text", ["", "only\n1\n2\n", "a,b\n,\n?,?\n"])
def test_errors_are_shown_in_place(qtbot, text):
    driver = Driver(qtbot, text)
    assert driver.enter() is None
    assert driver.text("problem").startswith("Cannot import: ")
    assert "--" not in driver.text("problem")
    assert driver.dialog.isVisible()


def test_cancel_stops_the_reading_thread(qtbot, monkeypatch):
    threads = []

    def parse(*arguments):
        threads.append(threading.current_thread())
        while True:
            parse_table(*arguments)

    monkeypatch.setattr(import_dialog, "parse_table", parse)
    driver = Driver(qtbot, "x,y\n1,2\n")
    qtbot.waitUntil(lambda: bool(threads))
    assert driver.control("Progress").isVisible()
    qtbot.mouseClick(driver.control("Cancel"), Qt.MouseButton.LeftButton)
    assert driver.dialog.findChild(Lane).isFinished()
    assert threads != [threading.main_thread()]
    assert not driver.results


def test_wide_tables_and_markup_stay_in_their_place(qtbot):
    names = [f"<h1>{'long ' * 40}{j}</h1>" for j in range(200)]
    rows = [names, *([str(i * j % 7) for j in range(200)] for i in range(9)), ["NA"] * 200]
    driver = Driver(qtbot, "\n".join(map(",".join, rows)))
    driver.click("All of the features")
    assert "199 features" in driver.text("status")
    assert driver.dialog.findChild(QLabel, "details").textFormat() == Qt.TextFormat.PlainText
    assert driver.dialog.minimumSizeHint().width() <= 1280
    assert driver.dialog.height() <= 720
    for kind in (QAbstractButton, QComboBox, QListWidget, QTableView):
        for control in driver.dialog.findChildren(kind):
            assert control.accessibleName() or not control.isEnabled() or not control.isVisible()


def test_encoding_and_the_order_of_dates_are_chosen_in_place(qtbot, tmp_path):
    (path := tmp_path / "t.csv").write_bytes("день,балл\n1.2.2023,2\n1.3.2023,5\n".encode("cp1251"))
    driver = Driver(qtbot, path)
    driver.choose("Encoding", "Cyrillic")
    assert "1.2.2023 in column день is ambiguous" in driver.text("status")
    driver.click("Day first")
    data = driver.enter().dataset
    assert (data.target, data.x[1, 0] - data.x[0, 0]) == ("балл", 28)


def test_enter_waits_until_a_heavy_loss_of_rows_has_been_shown(qtbot):
    driver = Driver(qtbot, "ozone,y\n1.5,1\n,2\n2,3\n,4\n3,6\n")
    assert driver.enter() is None
    assert "ozone is missing" in driver.text("problem")
    assert len(driver.enter().dataset) == 3


def test_other_columns_can_be_chosen_later(qtbot, tmp_path):
    def again(data):
        return Driver(qtbot, origin_of(data), current=data)

    (path := tmp_path / "t.csv").write_text("a,b,y\n1,5,3\n2,1,5\n4,2,9\n")
    data = Driver(qtbot, path, Selection("y", ("a",))).enter().dataset
    assert not again(data).text("problem")
    assert "were edited" in again(data.without([0])).text("problem")
    path.unlink()
    driver = again(data)
    assert "no longer there" in driver.text("problem")
    driver.tick("b")
    assert driver.settled().enter().dataset.features == ("a", "b")

    import_origins._recent.clear()  # as at the next launch
    path.write_text("a,b,y\n1,5,3\n2,1,5\n4,2,10\n")
    assert "has changed" in again(data).text("problem")
