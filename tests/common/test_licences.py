from importlib.metadata import version

from gdviz.common.licences import components


def test_every_part_has_a_licence_and_its_text():
    assert [c.name for c in components() if not c.licence or len(c.text) < 200] == []


def test_needs_are_followed_and_extras_and_tools_are_not():
    names = [c.name.lower() for c in components()]
    assert names[0] == "gdviz"
    assert len(names) == len(set(names))
    assert {"numpy", "soupsieve", "ziafont", "shiboken6", "qt", "inter", "stix two math"} <= set(
        names
    )
    assert not {"av", "pytest", "scipy", "lxml"} & set(names)


def test_a_package_speaks_for_itself():
    numpy = next(c for c in components() if c.name == "numpy")
    assert numpy.version == version("numpy")
    assert "BSD" in numpy.licence
    assert "NumPy Developers" in numpy.text[:100]
    assert "OpenBLAS" in numpy.text


def test_qt_comes_with_both_texts_that_the_lgpl_asks_for():
    qt = next(c for c in components() if c.name == "Qt")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in qt.text
    assert "GNU GENERAL PUBLIC LICENSE" in qt.text


def test_no_part_is_under_the_gpl():
    assert [c.name for c in components() if "GPL" in c.licence.replace("LGPL", "")] == []
