import runpy
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

pin = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "pin.py"))
PINS = dict(line.split("==") for line in pin["PINS"].read_text().splitlines())


@pytest.mark.parametrize("declared", pin["FOR_USERS"] + pin["FOR_DEVELOPERS"])
def test_each_dependency_is_pinned_within_its_range(declared):
    wanted = Requirement(declared)
    version = PINS.get(canonicalize_name(wanted.name))
    assert version and version in wanted.specifier, "run packaging/pin.py"
