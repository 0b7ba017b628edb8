"""What every command that writes has in common: nothing that a user has is lost."""

import sys
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.cli import main


def refuses(cli, name, cause, *arguments):
    before = Path(name).read_bytes()
    status, out, err = cli(*arguments)
    assert (status, out, Path(name).read_bytes()) == (2, "", before)
    assert cause in err


@pytest.mark.parametrize("command", ["population", "render"])
def test_a_chart_or_a_picture_never_replaces_its_input(cli, command):
    name = "c.csv" if command == "population" else "b.png"
    cli("board", "...\n###\n...", "-o", name)
    Path("folder").mkdir()
    refuses(cli, name, "is also the input", command, name, "-o", f"folder/../{name}")


def test_a_file_that_comes_through_standard_input_is_the_input_too(cli, monkeypatch):
    Path("c.csv").write_text("1,1,1\n")
    with Path("c.csv").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        with pytest.raises(SystemExit) as ending:
            main(["population", "-", "-o", "c.csv"])
    assert (ending.value.code, Path("c.csv").read_text()) == (2, "1,1,1\n")


@pytest.mark.parametrize("command", ["convert", "run"])
def test_a_format_that_holds_less_than_the_input_does_not_replace_it(cli, command):
    sl.named("glider").advance(4).save("a.rle")
    cause = "its position, its generation, its name and its comments"
    refuses(cli, "a.rle", cause, command, "a.rle", "-o", "a.rle", "--format", "csv")


@pytest.mark.parametrize("name", ["c.mc", "c.rle", "c.rle.gz"])
@pytest.mark.parametrize(
    "command", ["run glider", "convert glider", "random 5", "find block block --replace tub"]
)
def test_a_checkpoint_is_never_written_over(cli, command, name):
    sl.named("acorn").advance(9, checkpoint=name)
    refuses(cli, name, "is a checkpoint", *command.split(), "-o", name)


def test_nor_is_that_of_a_search(cli):
    sl.search_soups(1, seed="a", checkpoint="s.json")
    refuses(cli, "s.json", "is a checkpoint", "run", "glider", "-o", "s.json", "--format", "rle")


def test_what_is_made_from_a_checkpoint_is_none(cli):
    sl.named("acorn").advance(9, checkpoint="c.mc")
    for _ in range(2):
        assert cli("run", "c.mc", "-o", "later.rle").status == 0
    assert sl.load("later.rle").comments == sl.named("acorn").comments


def test_wildcards_are_expanded_in_file_arguments_only(cli):
    for name in ("glider", "block"):
        sl.named(name).save(f"[{name}].rle")
    assert "glider" in cli("run", "[g*.rle", "-g", "2**2", "--rule", "B3/S23:K30*,20").out
    assert len(cli("analyze", "*.rle", "--json").out.splitlines()) == 2
    assert cli("find", "[g*.rle", "[g*.rle").out.startswith("found 1")
    assert "stands for 2 files" in cli("info", "*.rle").err
    assert "no such file" in cli("info", "*.mc").err
    assert "K30*,20" in cli("info", "x = 3, y = 1, rule = B3/S23:K30*,20 3o!").out


@pytest.mark.parametrize(
    ("command", "name", "text", "lost"),
    [
        ("convert", "a.rle", "x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n", "a second pattern"),
        ("run", "a.rle", "x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n", "a second pattern"),
        ("run", "a.csv", "a,b,c\n1,1,1\n", "the title row"),
        ("board", "a.csv", "a,b,c\n1,1,1\n", "the title row"),
        ("board", "o.json", '{"pupil": "Ann", "board": [[1, 1, 1]]}', "the key 'pupil'"),
        ("board", "a.json", "!Name: row\n!Rule: B2/S\nOOO\n", "its rule and its name"),
        ("board", "a.csv", "[]", "would lose its notation"),
    ],
)
def test_what_a_reader_skips_is_not_written_over(cli, command, name, text, lost):
    Path(name).write_text(text)
    refuses(cli, name, lost, command, name, "-o", name)


@pytest.mark.parametrize(
    ("name", "text", "after"),
    [
        ("a.csv", "# mine\n1,1,1\n", "# mine\n# Rule: B3/S23:P3,1\n# Generation: 1\n0,1,0\n"),
        (
            "a.json",
            '{"rule": "B/S1", "board": [[1, 1, 1]]}',
            '{"rule": "B/S1:P3,1", "generation": 1, "board": [[1,0,1]]}\n',
        ),
    ],
)
def test_a_board_replaces_its_file_if_all_is_kept(cli, name, text, after):
    Path(name).write_text(text)
    assert cli("board", name, "-o", name) == (0, "", "")
    assert Path(name).read_text() == after


def test_a_board_does_not_replace_a_checkpoint(cli):
    sl.named("acorn").advance(9, checkpoint="c.mc")
    refuses(cli, "c.mc", "is a checkpoint", "board", "[[1]]", "-o", "c.mc")


def test_find_replaces_neither_what_it_skipped_nor_what_it_sought(cli):
    Path("a.rle").write_text("x = 2, y = 2\n2o$2o!\nx = 2, y = 1\n2o!\n")
    replacing = "--replace", "tub", "-o", "a.rle"
    refuses(cli, "a.rle", "a second pattern", "find", "a.rle", "block", *replacing)
    refuses(cli, "a.rle", "is also the input", "find", "block", "a.rle", *replacing)
