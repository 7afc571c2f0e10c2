"""What Windows refuses or reports in its own way, with real files and pipes."""

import os
import subprocess
import sys

import pytest

import gdviz
from gdviz.cli import main
from gdviz.ui.controls.dialogs import file_name


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
def test_a_file_that_another_program_holds_open_is_kept_and_explained(tmp_path, capsys):
    gdviz.save(gdviz.from_arrays([1], [1], steps=1), scene := tmp_path / "a.gdviz")
    (table := tmp_path / "a.csv").write_text("old")
    with table.open():
        assert main(["export", str(scene), str(table)]) == 2
    assert "another program has it open" in capsys.readouterr().err
    assert table.read_text() == "old" and set(tmp_path.iterdir()) == {scene, table}


def test_a_pipe_with_no_reader_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "gdviz", "lessons"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_name_suggested_for_a_title_can_be_saved_under(tmp_path):
    name = file_name('Week 3: why "1/L"? <Or> a\\b | c*...') + ".gdviz"
    gdviz.save(gdviz.from_arrays([1], [1]), tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["Week 3 why 1 L Or a b c.gdviz"]
