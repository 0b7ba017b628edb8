"""What is written is read back, and the paths for small and large patterns agree."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.formats import FORMAT_NAMES
from tests.strategies import clusters, finite_grids, grid_soup, rules, soup

pytestmark = pytest.mark.filterwarnings("ignore:Golly misplaces")

LARGEST = 2**512 - 1
FAR = [2**31 - 3, -(2**61), 2**63 - 5, -(2**63) - 5, 10**30, -LARGEST, LARGEST - 14]
WITH_NOTES = ["rle", "cells", "mc"]
GLIDER = sl.Pattern({(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)})


def packed(pattern):
    return sl.loads(sl.dumps(pattern, format="mc"))


def at_origin(pattern):
    return pattern.shift(-pattern.bounds.x, -pattern.bounds.y) if pattern else pattern


@st.composite
def with_long_runs(draw, far=()):
    cells = draw(clusters(far=far))
    for _ in range(draw(st.integers(0, 3))):
        x, y = draw(st.integers(-200, 200)), draw(st.integers(-70, 70))
        cells |= {(x + i, y) for i in range(draw(st.integers(1, 400)))}
    return cells


@pytest.mark.parametrize("format", ["rle", "mc"])
@given(cells=clusters(far=FAR), rule=rules(), generation=st.sampled_from([0, 1, LARGEST]))
def test_rle_and_macrocell_hold_everything(format, cells, rule, generation):
    pattern = sl.Pattern(cells, rule=rule, generation=generation)
    back = sl.loads(sl.dumps(pattern, format=format))
    assert (set(back), back.rule, back.generation) == (cells, pattern.rule, generation)


@pytest.mark.parametrize("format", ["rle", "mc", "cells", "life106"])
@given(grid=finite_grids(), rule=rules(b0=True), seed=st.integers(0, 99))
def test_a_grid_and_the_position_on_it(format, grid, rule, seed):
    suffix, width, height = grid
    pattern = sl.Pattern(grid_soup(width, height, seed, 0.1), rule=f"{rule}:{suffix}")
    back = sl.loads(sl.dumps(pattern.replace(generation=seed), format=format))
    assert (back, back.generation) == (pattern, seed)


@pytest.mark.parametrize("format", FORMAT_NAMES)
@given(data=st.data())
def test_both_paths_write_the_same_text_and_read_it_back(format, data, use_arrays):
    far = {"cells": (), "csv": (), "mc": FAR[:1]}.get(format, FAR)
    pattern = sl.Pattern(data.draw(with_long_runs(far=far)))
    expected = set(at_origin(pattern) if format in ("cells", "csv") else pattern)
    text = sl.dumps(pattern, format=format)
    assert set(sl.loads(text)) == expected
    tree = packed(pattern)
    with pytest.MonkeyPatch.context() as patch:
        use_arrays(patch)
        assert sl.dumps(pattern, format=format) == sl.dumps(tree, format=format) == text
        assert set(sl.loads(text)) == expected


@pytest.mark.parametrize("format", FORMAT_NAMES)
def test_a_soup_that_is_large_enough_for_arrays(format):
    cells = soup(480) | {(0, 0)}
    assert sl.loads(sl.dumps(sl.Pattern(cells), format=format)).cells == cells


@pytest.mark.parametrize("format", ["rle", "life106", "mc"])
def test_opposite_corners_of_the_plane(format, either_path):
    cells = {(x, y) for x in (-LARGEST, LARGEST) for y in (-LARGEST, LARGEST)}
    assert set(sl.loads(sl.dumps(packed(sl.Pattern(cells)), format=format))) == cells


@pytest.mark.filterwarnings("ignore:Golly misplaces")
@pytest.mark.parametrize("format", ["rle", "life106", "mc"])
@pytest.mark.parametrize("far", [(2**70, 0), (0, 2**70), (-(2**63), 0), (0, -(2**63))])
def test_one_far_cell_among_many_near_ones(format, far, either_path):
    cells = soup(12) | {far}
    assert set(sl.loads(sl.dumps(sl.Pattern(cells), format=format))) == cells


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("rle", "#CXRLE Pos=-1,2\nx = 3, y = 5, rule = B3/S23\n3o4$bo!\n"),
        ("cells", "OOO\n.\n.\n.\n.O\n"),
        ("life106", "#Life 1.06\n-1 2\n0 2\n1 2\n0 6\n"),
    ],
)
def test_exact_text(format, text, either_path):
    assert sl.dumps(sl.Pattern({(-1, 2), (0, 2), (1, 2), (0, 6)}), format=format) == text


def test_rle_lines_are_short_and_break_no_item(either_path):
    _, *lines = sl.dumps(sl.Pattern(soup(200, 20, density=0.1) | {(0, 0)})).splitlines()
    assert max(map(len, lines)) == 70
    assert not any(line[-1].isdigit() for line in lines)


@pytest.mark.parametrize("format", WITH_NOTES)
def test_names_and_comments_survive(format):
    comments = ("", "  indented\tand trailing ", "café\xa0☃", "Name: no", "XRLE Pos=5,5", "R 2/2")
    comments += ("x = 1, y = 1", "[code]o![/code]", "```", "#P 1 1", "!", "#FRAME 1 2")
    comments += ("Rule: B2/S", "B36/S23", "Generation: 4", "Position: 5,5", "Author: Ann")
    for name in (None, "A name: x = 1"):
        back = sl.loads(sl.dumps(GLIDER.replace(name=name, comments=comments), format=format))
        assert (back, back.name, back.comments, back.generation) == (GLIDER, name, comments, 0)


odd_text = st.lists(
    st.sampled_from(["\n", "\r", "\x85", "\u2028", "\0", "\x1b", "\x1a", "\ud800", "\ufeff", " "])
    | st.sampled_from(["3o!", "OO", "#R B2/S", "#G 5", "x = 1, y = 1", "4 1 0 0 0", "o" * 3000]),
    max_size=6,
).map("".join)


@pytest.mark.parametrize("format", WITH_NOTES)
@given(name=odd_text, comments=st.lists(odd_text, max_size=3))
def test_text_never_becomes_data(format, name, comments):
    text = sl.dumps(GLIDER.replace(name=name, comments=comments), format=format)
    back = sl.loads(text.encode())
    assert (back, back.generation) == (GLIDER, 0)
    assert text.splitlines() == text[:-1].split("\n")
    assert "\x1b" not in text
    assert max(map(len, text.splitlines())) < 2100


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.RLE", "rle"), ("a.cells", "cells"), ("a.lif", "life106"), ("a.b.mc", "mc")],
)
def test_the_extension_chooses_format_and_compression(name, format, tmp_path):
    GLIDER.save(tmp_path / name)
    GLIDER.save(tmp_path / f"{name}.gz")
    text = sl.dumps(GLIDER, format=format).encode()
    assert (tmp_path / name).read_bytes() == text
    assert gzip.decompress((tmp_path / f"{name}.gz").read_bytes()) == text
    assert sl.load(tmp_path / f"{name}.gz") == GLIDER


def test_a_macrocell_may_repeat_the_nodes_that_its_writer_forgot(monkeypatch, golly, use_arrays):
    pattern = sl.named("gosper-glider-gun").advance(900)
    shortest = sl.dumps(pattern, format="mc")
    use_arrays(monkeypatch)
    monkeypatch.setattr("sparselife.formats.macrocell.writing.DRAWN_AT_ONCE", 3)
    pattern.save(path := golly.folder / "repeats.mc")
    assert len(path.read_text()) > len(shortest)
    assert sl.load(path).cells == golly.cells(path, pattern.bounds) == pattern.cells
