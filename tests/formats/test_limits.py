"""Oversized input and output are refused before time or memory is spent on them."""

import gzip
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife import limits
from sparselife.formats import runlength, size_checks
from sparselife.pattern import to_data
from tests.strategies import clusters, soup


def diagonal(doublings):
    """A macrocell of 2^doublings gliders in a line."""
    nodes = (f"{3 + n} {n} 0 0 {n}\n" for n in range(1, doublings + 1))
    return "[M2]\n.*$..*$***$\n" + "".join(nodes)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("999999999999o!", id="a long run"),
        pytest.param("60000000o$60000000o!", id="two long runs"),
        pytest.param("9" * 10**6 + "o!", id="a count of a million digits"),
        pytest.param(f"x = {'9' * 10**6}, y = 1\no!", id="a header"),
        pytest.param(f"{2**512}bo!", id="a gap"),
        pytest.param(f"#CXRLE Pos={2**512 - 1},0\n2o!", id="a position"),
        pytest.param(f"#CXRLE Gen={2**512}\no!", id="a generation"),
        pytest.param(f"#Life 1.06\n0 {'9' * 10**6}", id="a coordinate"),
        pytest.param(diagonal(2000), id="a deep macrocell"),
        pytest.param("!\n20000.O\n" + "\n" * 20000 + "O", id="a picture"),
    ],
)
def test_oversized_input(text, either_path):
    with pytest.raises(sl.LimitError):
        sl.loads(text)


def test_long_runs_and_wide_gaps_are_not_listed(either_path):
    pattern = sl.loads(f"3b99999999o{2**400}${2**500}bo!")
    assert (pattern.population, pattern.bounds) == (10**8, (3, 0, 2**500 - 2, 2**400 + 1))
    assert set(pattern.crop((10**8, 0, 9, 9))) == {(10**8, 0), (10**8 + 1, 0)}
    assert (2**500, 2**400) in pattern


def test_the_size_limit_holds_for_text_files_and_gzip(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    fits, too_long = b"o!".ljust(1000), b"o!".ljust(1001)
    assert sl.loads(fits) == sl.loads(gzip.compress(fits)) == sl.Pattern({(0, 0)})
    (tmp_path / "long").write_bytes(too_long)
    with pytest.raises(sl.LimitError, match="long: a file holds at most"):
        sl.load(tmp_path / "long")
    for data in (too_long, too_long.decode(), gzip.compress(too_long)):
        with pytest.raises(sl.LimitError):
            sl.loads(data)


@pytest.mark.parametrize("format", ["rle", "cells", "life106"])
@pytest.mark.parametrize("doublings", [24, 100], ids=["too many bytes", "too many cells"])
def test_writers_refuse_without_listing(format, doublings, monkeypatch):
    pattern = sl.loads(diagonal(doublings))
    monkeypatch.delattr(runlength, "is_large")  # every listing starts by asking this
    with pytest.raises(sl.LimitError):
        sl.dumps(pattern, format=format)


@pytest.mark.parametrize("format", ["rle", "cells", "life106"])
@given(cells=clusters(reach=2000), packed=st.booleans())
def test_a_writer_refuses_exactly_what_the_reader_would(format, cells, packed):
    pattern = sl.Pattern(cells)
    if packed:
        pattern = sl.loads(sl.dumps(pattern, format="mc"))
    text = sl.dumps(pattern, format=format)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_FILE_BYTES", len(text))
        assert sl.dumps(pattern, format=format) == text
        patch.setattr(limits, "MAX_FILE_BYTES", len(text) - 1)
        with pytest.raises(sl.LimitError):
            sl.dumps(pattern, format=format)


@pytest.mark.parametrize("pattern", [sl.loads(diagonal(12)), sl.Pattern(soup(100))])
def test_the_least_size_of_an_rle_is_near_its_size(pattern):
    size = len(sl.dumps(pattern))
    assert size / 2 < size_checks.least_rle_size(to_data(pattern).cells) <= size


def test_small_files_need_no_numpy():
    script = """
import sys, sparselife as sl
for format in ("rle", "cells", "life106"):
    assert sl.loads(sl.dumps(sl.named("sir-robin"), format=format)).population == 282
assert sl.loads("0,1\\n1,1") and sl.loads("xs4_33")
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
