"""`info`, and through it the PATTERN argument that all commands share."""

import gzip
import json
from pathlib import Path

import pytest

from sparselife import limits

GLIDER = "#CXRLE Pos=1,-2 Gen=4\n#N Glider\n#C \x1b[31m[red]\nx = 3, y = 3\nbo$2bo$3o!"


def facts(cli, *arguments, **keywords):
    status, out, err = cli("info", *arguments, "--json", **keywords)
    assert (status, err) == (0, "")
    return json.loads(out)


def test_summary_shows_comments_as_text(cli):
    assert cli("info", "-", stdin=GLIDER).out.splitlines() == [
        "name        Glider",
        "rule        B3/S23",
        "generation  4",
        "population  5",
        "bounds      3 x 3 at (1, -2)",
        "",
        "\\x1b[31m[red]",
    ]


def test_json(cli):
    assert facts(cli, "-", stdin=gzip.compress(GLIDER.encode())) == {
        "generation": 4,
        "population": 5,
        "bounds": {"x": 1, "y": -2, "width": 3, "height": 3},
        "rule": "B3/S23",
    }
    assert facts(cli, "-", stdin="x = 0, y = 0\n!")["bounds"] is None


@pytest.mark.parametrize(("name", "population"), [("glider", 5), ("xs4_33", 4)])
def test_a_file_wins_over_a_name_but_a_folder_does_not(cli, name, population):
    Path(name).mkdir()
    assert facts(cli, name)["population"] == population
    Path(name).rmdir()
    Path(name).write_text("o!")
    assert facts(cli, name)["population"] == 1


def test_an_apgcode_that_is_too_long_for_a_file_name(cli):
    assert facts(cli, "xs8000_" + "33w" * 2000)["population"] == 8000


@pytest.mark.parametrize("old", ["B3/S239", "Lfie", "B03/S23", "B3/S23:T2,2", "B3/S23:Q9"])
def test_the_rule_option_sets_the_files_rule_aside(cli, old):
    text = f"x = 3, y = 3, rule = {old} bo$2bo$3o!"
    found = facts(cli, "-", "--rule", "highlife", stdin=text)
    assert (found["rule"], found["population"]) == ("B36/S23", 5)


@pytest.mark.parametrize("source", ["glider", "xq4_153", "-"])
def test_a_new_grid_must_hold_the_pattern(cli, source):
    status, out, err = cli("info", source, "--rule", "B3/S23:T2,2", stdin="bo$2bo$3o!")
    assert (status, out, "reaches outside the grid" in err) == (2, "", True)
    status, out, err = cli("info", source, "--rule", "B3/S23:T4,4", stdin="bo$2bo$3o!")
    assert (status, "population  5" in out, err) == (0, True, "")


def test_the_rule_option_does_not_flatten_unknown_states(cli):
    outcome = cli("info", "-", "--rule", "Life", stdin="x = 2, y = 1, rule = NoSuchRule\nBA!")
    assert (outcome.status, "no state 2" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("glidr", "did you mean glider"),
        ("", "no such file"),
        pytest.param("a" * 100_000, "no such file", id="long"),
        (".", "is a folder"),
        ("yl144_1_16_afb5", "no apgcode with cells"),
        ("-", "standard input: line 2, column 4: unknown letter 'k'"),
    ],
)
def test_bad_input(cli, source, message):
    status, out, err = cli("info", source, stdin="x = 1, y = 1\nbo$k!")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("source", ["-", "/dev/zero"])
def test_streams_obey_the_size_limit(cli, source, monkeypatch):
    if source != "-" and not Path(source).exists():
        pytest.skip(f"needs {source}")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1 << 20)
    status, _, err = cli("info", source, stdin=b"o" * (3 << 20))
    assert (status, "at most 1 MiB" in err) == (2, True)
