import errno
import os
from pathlib import Path

import pytest

import sparselife as sl


def test_through_every_format_and_back(cli):
    source = "acorn"
    for output in ("a.mc.gz", "a.cells", "a.lif", "a.rle"):
        assert cli("convert", source, output) == (0, "", "")
        source = output
    assert cli("convert", source, "-").out == "x = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!\n"


def test_the_format_option_wins_over_the_extension(cli):
    assert cli("convert", "xs4_33", "a.rle", "--format", "cells").status == 0
    assert Path("a.rle").read_text() == "OO\nOO\n"


def test_a_file_can_be_converted_onto_itself(cli):
    Path("a.rle").write_text("oo$oo!")
    assert cli("convert", "a.rle", "a.rle", "--rule", "HighLife").status == 0
    assert sl.load("a.rle") == sl.named("block").replace(rule="B36/S23")


def test_plaintext_keeps_the_rule(cli):
    assert cli("convert", "glider", "a.cells", "--rule", "B36/S23").status == 0
    assert sl.load("a.cells").rule == "B36/S23"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.txt"], "can't tell a format"),
        (["rle"], "can't tell a format"),
        (["a.rle", "--format", "png"], "no format 'png'"),
        (["nowhere/a.rle"], "No such folder"),
        ([".", "--format", "rle"], "Is a folder"),
        (["a" * 5000 + ".rle"], "too long"),
    ],
)
def test_a_bad_output_is_reported_before_the_input_is_read(cli, arguments, message):
    status, _, err = cli("convert", "missing.rle", *arguments)
    assert (status, message in err, list(Path().iterdir())) == (2, True, [])


def test_a_full_disk_leaves_the_old_file_whole(cli, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("a.rle").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    outcome = cli("convert", "glider", "a.rle")
    assert outcome == (1, "", "error: could not write: a.rle: No space left on device\n")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.rle": "old"}


def test_a_pattern_too_large_for_the_format_leaves_the_old_file_whole(cli):
    Path("a.cells").write_text("old")
    status, _, err = cli("convert", "-", "a.cells", stdin="o20000$20000bo!")
    assert (status, "at most 100,000,000" in err, Path("a.cells").read_text()) == (1, True, "old")


@pytest.mark.parametrize(
    "text", ["bo$2bo$3o!", "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!", "[[0,1,0],[0,0,1],[1,1,1]]"]
)
def test_a_pattern_may_be_given_as_text(cli, text):
    assert cli("convert", text, "a.csv") == (0, "", "")
    assert Path("a.csv").read_text() == "0,1,0\n0,0,1\n1,1,1\n"


def test_the_live_mark_can_be_named(cli):
    assert cli("convert", "-", "-", "--alive", "*", stdin="O*\n**").out.endswith("\nbo$2o!\n")


def test_a_sheet_or_a_bundled_pattern_is_centred_on_a_grid_that_it_would_overflow(cli):
    Path("soup.csv").write_text("0,0,0,1\n1,1,0,0\n0,0,0,0\n0,1,0,1\n")
    assert cli("convert", "soup.csv", "a.csv", "--rule", "B3/S23:T4,4").status == 0
    assert Path("a.csv").read_text() == "# Rule: B3/S23:T4,4\n" + Path("soup.csv").read_text()
    assert cli("convert", "gosper-glider-gun", "a.rle", "--rule", "B3/S23:T40,40") == (0, "", "")
    assert sl.load("a.rle").bounds == (-18, -4, 36, 9)


def test_the_output_is_an_option_or_an_argument(cli):
    assert cli("convert", "glider", "-o", "-") == cli("convert", "glider", "-")
    for outputs in ([], ["a.rle", "-o", "b.rle"]):
        assert "takes one output" in cli("convert", "glider", *outputs).err
