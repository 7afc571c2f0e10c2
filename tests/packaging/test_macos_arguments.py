import subprocess
import sys

_AS_ON_MACOS = """
import sys
from gdviz.ui.launch.startup import application
sys.platform = "darwin"
print(application().arguments()[-2:])
"""


def test_qt_learns_the_arguments_that_cocoa_would_send_back_as_files(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    command = [sys.executable, "-c", _AS_ON_MACOS, "step-size", "--play"]
    assert subprocess.check_output(command, text=True).strip() == "['step-size', '--play']"
