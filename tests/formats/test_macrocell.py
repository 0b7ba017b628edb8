"""Macrocell files are streamed, limited by memory alone, and read alike in bulk or by line."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife import limits
from sparselife.cells import tree
from sparselife.formats.macrocell import reading, writing
from sparselife.formats.metadata import Metadata
from sparselife.support import resources
from tests.strategies import soup

CELLS = soup(9, corner=(-70, 3)) | soup(12, 3, corner=(20, -9), density=0.9)
LINES = sl.dumps(sl.Pattern(CELLS), format="mc").splitlines()
ODD_LINES = [
    *("", " ", "$", "*", "#C a comment", "#FRAME 0 1", "é", "*$ 4 1 0 0 0", "4 1 0 0 0*"),
    *("$$$$$$$*$$$", "$$$$$$$$*", "********", "........*", ".........", "* *"),
    *("4 1 0 0", "4 1 0 0 \n0", "4 1 0\n0 0", "4 1 0 0 0 4 1 0 0 0", "4  1 0 0 0", "4 01 0 0 0 "),
    *("0 0 0 0 0", "1 1 0 0 1", "3 0 0 0 0", "4 0 0 0 0", "5 1 0 0 0", "4 999 0 0 0"),
    *("514 0 0 0 0", f"{4 + 2**16} 1 0 0 0", f"4 {1 + 2**32} 0 0 0", f"4 {'0' * 18}1 0 0 0"),
    *(f"4 {'9' * 200} 0 0 0", "*4 1 0 0 0\n"),
]


def outcome(text):
    """Return the cells and the warnings for a file, or else the error."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return set(sl.loads(text)), [str(warning.message) for warning in caught]
        except sl.SparseLifeError as error:
            return type(error), str(error)


def assert_read_alike(lines, use_arrays):
    text = "\n".join(lines)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "_add_at_once", lambda *_: 0)
        expected = outcome(text)
        patch.undo()
        use_arrays(patch)
        assert outcome(text) == expected


@pytest.mark.parametrize("line", ODD_LINES)
def test_an_odd_line_gives_the_same_cells_or_message_either_way(line, use_arrays):
    for place in (5, len(LINES) - 4, len(LINES)):
        assert_read_alike([*LINES[:place], line, *LINES[place + 1 :]], use_arrays)


def test_a_node_that_names_itself_or_a_later_one_is_refused(either_path):
    for child in (2, 3):
        with pytest.raises(sl.FormatError, match=f"line 3: node {child} is not defined yet"):
            sl.loads(f"[M2]\n*$\n4 {child} 0 0 0\n*$\n")


@settings(max_examples=150)
@given(st.data())
def test_a_changed_character_gives_the_same_cells_or_message_either_way(use_arrays, data):
    text = "\n".join(LINES[2:])
    place = data.draw(st.integers(0, len(text)))
    new, dropped = data.draw(st.sampled_from(["", *"019 .*$\n"])), data.draw(st.integers(0, 1))
    assert_read_alike(["[M2]", text[:place] + new + text[place + dropped :]], use_arrays)


def test_a_large_file_goes_out_in_pieces_and_comes_back_without_the_line_reader(monkeypatch):
    cells = soup(300)
    monkeypatch.setattr("sparselife.cells.integer_arrays.BATCH", 200)
    pieces = list(writing.write(sl.pattern.to_data(sl.Pattern(cells))))
    assert max(map(len, pieces)) < sum(map(len, pieces)) / 5
    monkeypatch.delattr(reading.NodeTable, "add")
    assert reading.read_chunks(iter(pieces), Metadata()).to_set() == cells


def test_endless_nodes_are_refused_for_memory_and_endless_comments_for_size(monkeypatch):
    monkeypatch.setattr(tree, "_SURELY_FITS", 0)
    monkeypatch.setattr(resources, "default_memory_budget", lambda: 1 << 20)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1 << 16)
    for line, message in (("*$\n", "MiB of memory"), ("#C and so on\n", "holds at most")):
        with pytest.raises(sl.LimitError, match=message):
            reading.read_chunks((line * 1000 for _ in range(100)), Metadata())


def test_chaos_that_outgrows_its_engine_is_saved_and_opens_again(cli, monkeypatch, tmp_path):
    corners = [(200 * i, 200 * j) for i in range(3) for j in range(3)]
    seeds = set().union(*(soup(6, seed=seed, corner=at) for seed, at in enumerate(corners)))
    start = sl.Pattern(seeds, rule="B2/S")
    start.save(tmp_path / "seeds.rle")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    options = "-g", 100_000, "-o", "out.rle", "--engine", "tiles", "--max-memory", "3M"
    assert cli("run", "seeds.rle", *options).status == 1
    (rescued,) = tmp_path.glob("out.gen*.mc")
    assert rescued.stat().st_size > 10 * limits.MAX_FILE_BYTES
    back = sl.load(rescued)
    monkeypatch.undo()
    window = start.replace(rule="B2/S:P3000,3000").advance(back.generation, engine="dense")
    assert back.cells == window.cells
