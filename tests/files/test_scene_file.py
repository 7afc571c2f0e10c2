"""Scene files: what was saved opens whole, and what is wrong is named."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import gdviz
from gdviz.files.scene_file import decode_deck, encode_deck, read_deck
from gdviz.scene.scene import Deck

FORMAT_1 = Path(__file__).with_name("format_1.gdviz")
PLAIN = (
    '{"format": 1, "scenes": [{"title": "Größe", "steps": 1000,\n'
    '"problem": {"type": "fit", "data": {"x": [[1], [2]], "y": [1, -1]}},\n'
    '"runs": [{"solver": "gd"}, {"step_size": 0.1}]}]}'
)


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_a_format_1_file_opens_whole():
    deck = read_deck(FORMAT_1)
    assert holds(json.loads(encode_deck(deck)), json.loads(FORMAT_1.read_bytes()))
    assert [run.status for run in gdviz.run(deck.scenes[0]).runs] == ["finished"] * 3


def test_a_dataset_of_many_blocks_comes_back_bit_for_bit(tmp_path):
    x = np.random.default_rng(0).normal(size=(30_000, 3)) * [1e-150, 1, 1e150]
    scene = gdviz.from_arrays(x, x[:, 1] / 3)
    gdviz.save(scene, tmp_path / "big.gdviz")
    assert gdviz.load(tmp_path / "big.gdviz") == [scene]
    assert (
        json.loads((tmp_path / "big.gdviz").read_bytes())["scenes"][0]["problem"]["data"]["x"]
        == x.tolist()
    )


def test_an_empty_dataset_keeps_its_width():
    deck = Deck((gdviz.Scene(gdviz.Fit(gdviz.Dataset([], [], ("a", "b", "c")))),))
    assert decode_deck(encode_deck(deck)).scenes[0].problem.data.width == 3


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("1000", "1e3").encode(),
        PLAIN.replace("[[1], [2]]", "[1, 2]").replace("-1]", "0]").encode(),
        json.dumps(json.loads(PLAIN), indent="\t").encode(),
    ],
)
def test_a_file_as_people_save_or_type_it_is_the_same_file(content, tmp_path):
    (tmp_path / "typed.gdviz").write_bytes(content)
    assert read_deck(tmp_path / "typed.gdviz") == decode_deck(PLAIN.encode())


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"format": 1', '"format": 2, "unheard_of": 0', "newer gdviz"),
        ('"format": 1,', "", '"format": 1'),
        ("step_size", "stepsize", "scene 1, run 2: .*stepsize"),
        ("0.1", "-0.1", "run 2.*step_size"),
        ('"steps"', '"step"', "scene 1.*`step`"),
        ('"y"', '"z"', "`z`"),
        ("1000", "1000000000000", "steps.*limit"),
        ("[2]]", "[2, 3]]", "row 2 of `x`"),
        ("[2]]", '["two"]]', "`x`.*row 2"),
        ("[2]]", "[1e200]]", "row 2.*within"),
        ("-1]", "2]", "class labels"),
        ("0.1}", "0.1,}", "line 3, column"),
        ("0.1}]}]}", "0.1", "cut short"),
        ("[1, -1]", "[" * 5000 + "]" * 5000, "nested|number"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, said, tmp_path):
    (tmp_path / "bad.gdviz").write_text(PLAIN.replace(old, new), encoding="utf-8")
    with pytest.raises(gdviz.InputError, match=f"bad.gdviz: .*({said})"):
        read_deck(tmp_path / "bad.gdviz")


ODD_VALUES = (None, True, -1, 0, 1, 3, 0.5, 1e300, 1e-300, 2**70, "", "x", "nan", [], [[]], [0], {})


def mutated(value, chance):
    if chance.random() < 0.006:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {k: mutated(v, chance) for k, v in value.items() if chance.random() > 0.03}
    return [mutated(item, chance) for item in value] if isinstance(value, list) else value


def test_a_damaged_file_is_refused_or_else_runs_and_saves(rounds=600):
    chance, original, opened = random.Random(0), json.loads(FORMAT_1.read_bytes()), 0
    for _ in range(rounds):
        content = bytearray(json.dumps(mutated(original, chance)).encode())
        if chance.random() < 0.3:
            content[chance.randrange(len(content))] = chance.randrange(128)
        try:
            deck = decode_deck(bytes(content))
        except gdviz.InputError:
            continue
        opened += 1
        assert decode_deck(encode_deck(deck)) == deck
        json.dumps(gdviz.run(deck.scenes[0]).as_json(), allow_nan=False)
    assert rounds / 20 < opened < rounds


def long_file(layout=None):
    x = np.random.default_rng(0).normal(size=(12_000, 2))
    problem = {"type": "fit", "loss": "squared", "data": {"x": x.tolist(), "y": x[:, 0].tolist()}}
    scene = {"notes": '"x": [1, 2]', "problem": problem, "steps": 7}
    return x, json.dumps({"format": 1, "scenes": [scene, scene]}, indent=layout)


@pytest.mark.parametrize("layout", [None, 1])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_long_arrays_are_read_however_they_are_saved(layout, encoding):
    x, text = long_file(layout)
    for scene in decode_deck(text.encode(encoding)).scenes:
        assert scene.notes == '"x": [1, 2]' and scene.steps == 7
        assert (scene.problem.data.x == x).all() and (scene.problem.data.y == x[:, 0]).all()


@pytest.mark.parametrize(("old", "new"), [('"steps": 7', '"steps": ?'), ("\n      ],", "?],")])
def test_a_slip_in_a_long_file_is_placed_by_its_line(old, new):
    text = long_file(1)[1].replace(old, new, 1)
    line = text.count("\n", 0, text.index("?")) + 1
    with pytest.raises(gdviz.InputError, match=f"line {line},"):
        decode_deck(text.encode())


def test_a_format_too_large_for_a_float_is_refused():
    with pytest.raises(gdviz.InputError, match="newer gdviz"):
        decode_deck(b'{"format": 1' + b"0" * 400 + b"}")
