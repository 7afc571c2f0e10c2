"""install.sh, judged by the desktop's own tools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gdviz.common.paths import resource

TOOLS = "gio", "desktop-file-validate", "update-mime-database"
pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, TOOLS)), reason=f"needs {TOOLS}"
)


@pytest.mark.parametrize("name", ["Übung été", '100% "new" $HOME\'s a=b & c\\d'])
def test_a_scene_file_opens_from_any_folder_until_removed(tmp_path, name):
    folder, data, scenes = tmp_path / name, tmp_path / "data", tmp_path / "week 1.gdviz"
    shutil.copytree(Path(__file__).parents[2] / "packaging" / "linux", folder)
    shutil.copy(resource("icons", "gdviz.svg"), folder / "share")
    (folder / "gdviz-window").write_text('#!/bin/sh\necho "opened $1"\n')
    (folder / "gdviz-window").chmod(0o755)
    scenes.write_text('{"format": 1}')
    environment = {"PATH": os.environ["PATH"], "HOME": tmp_path, "XDG_DATA_HOME": data}

    def run(*command):
        return subprocess.check_output(command, env=environment, text=True)

    run(folder / "install.sh")
    assert run("desktop-file-validate", data / "applications" / "gdviz.desktop") == ""
    assert run("gio", "open", scenes) == f"opened {scenes}\n"

    run(folder / "install.sh", "--remove")
    assert list(data.rglob("*gdviz*")) == []
