"""With nothing on the PATH, so that the script can install nothing."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / ".ci" / "run"


@pytest.mark.skipif(sys.platform != "linux", reason="the script is for Debian")
@pytest.mark.parametrize(("arguments", "why"), [((), "needs micromamba"), (("lnux",), "usage")])
def test_no_check_is_left_out_unless_that_was_asked_for(tmp_path, arguments, why):
    command = [shutil.which("bash"), SCRIPT, *arguments]
    done = subprocess.run(command, env={"PATH": tmp_path}, capture_output=True, text=True)
    assert done.returncode == 2 and why in done.stderr
