import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from gdviz.pictures.latex_guard import is_tame
from gdviz.scene.first import welcome_scene
from gdviz.scene.notes import split_maths
from tests.ui.driver import wait

FORMULA = "\N{OBJECT REPLACEMENT CHARACTER}"


@pytest.fixture
def showing(open_scenes):
    def showing(*notes):
        user = open_scenes(*(welcome_scene().replace(notes=text) for text in notes))
        user.until(lambda: not user.window.context.busy)
        wait(5)
        return user

    return showing


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("$a$ and $b_1$.", ["a", "b_1"]),
        ("$5 and $10", []),
        ("from $5-$10, at $x$", ["x"]),
        (r"\$a\$ and $\$$", [r"\$"]),
        ("$ a $", []),
        ("$a\n\nb$", []),
        ("$$\na +\nb\n$$", ["\\displaystyle a +\nb"]),
    ],
)
def test_what_is_maths(notes, expected):
    assert [maths.latex for maths in split_maths(notes)[1]] == expected


def test_maths_that_would_hang_the_typesetter_is_told_from_a_lectures():
    endless = [
        r"\left(" * 20 + "x" + r"\right)" * 20,
        r"\sqrt" * 25 + " x",
        r"\phantom" * 25 + " x",
        "x^{" * 25 + "x" + "}" * 25,
        r"\hat" * 200 + " x" + "{" * 150,
        r"\left(\rule{1em}{999999em}\right)",
        r"\overbrace{\hspace{999999em}}",
        r"\def\a{xx}\def\b{\a\a}\b",
    ]
    usual = [
        r"\displaystyle w \leftarrow w - \frac{\alpha}{\sqrt{\frac{v_k}{1-\beta_2^k}}+\epsilon} m",
        r"\left(\frac{\sqrt{\kappa}-1}{\sqrt{\kappa}+1}\right)^{2k} \quad \Bigg( 1000000 \Bigg)",
        r"\begin{pmatrix} 1 & \frac{1}{2} \\ 0 & \kappa \end{pmatrix}",
        r"\begin{aligned} a &= \frac1n\sum_i \log\left(1+e^{-y_i w^\top x_i}\right) \end{aligned}",
    ]
    assert list(filter(is_tame, endless + usual)) == usual


def test_maths_is_typeset_and_all_else_stays_as_typed(showing):
    user = showing(r"**Bold** $a_1 * b_2 * c$ `$x$` $\frac{a$ <b>$5 and $10</b> $$x$$ end")
    assert user.window.notes.text.toPlainText().split("\n") == [
        rf"Bold {FORMULA} $x$ $\frac{{a$ <b>$5 and $10</b> ",
        FORMULA,
        "end",
    ]


def test_pictures_are_not_loaded_and_links_are_text(showing, tmp_path):
    picture = QImage(40, 40, QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    picture.save(path := (tmp_path / "red.png").as_posix())
    text = showing(f"![a plot]({path}) [more]({path}) <img src='{path}'>").window.notes.text
    assert text.toPlainText() == f"a plot more <img src='{path}'>"
    assert not (pixels(text) == (255, 0, 0)).all(axis=2).any()
    assert "href" not in text.toHtml()


@pytest.mark.parametrize("beside", ["", r"\phantom{\frac{a}{\frac{b}{c}}}"])
def test_maths_sits_on_the_baseline_at_the_size_of_the_text(showing, beside):
    text = showing(rf"z $\quad\mathrm{{z}}{beside}$").window.notes.text
    dark = pixels(text).max(axis=2) < 170
    letter, maths = (np.flatnonzero(part.any(axis=1)) for part in (dark[:, :12], dark[:, 12:]))
    assert np.abs(letter[[0, -1]] - maths[[0, -1]]).max() <= 1


def test_the_strip_fits_its_text_up_to_a_share_of_the_window(showing):
    user = showing("", "One line.", "Many.\n\n" * 40)
    notes = user.window.notes
    assert notes.isHidden()
    user.press("PgDown")
    user.until(lambda: notes.isVisible() and notes.height() < 40)
    user.press("PgDown")
    user.until(lambda: notes.text.verticalScrollBar().maximum() > 0)
    assert 0.18 < notes.height() / user.window.height() < 0.23
    user.push("Notes")
    user.press("PgUp")
    assert user.document.index == 1


def test_the_next_scenes_maths_is_ready_when_the_page_turns(showing):
    user = showing("$a$", r"$\beta^7$")
    user.document.go_to(1)
    assert user.window.notes.text.toPlainText() == FORMULA


def test_other_edits_leave_the_text_alone_and_the_theme_reaches_it(showing):
    user = showing(r"$\blacksquare$")
    text = user.window.notes.text
    page = text.document()
    user.document.edit(lambda scene: scene.replace(start=(1.0, 1.0)))
    assert text.document() is page
    user.window.presenter.toggle_dark()
    try:
        assert pixels(text).max() > 200 > np.median(pixels(text))
    finally:
        user.window.presenter.toggle_dark()
