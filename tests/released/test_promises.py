"""What was written against a release, or saved by one, still works. `record` made the data."""

import json
import shutil
from pathlib import Path

import pytest

import sparselife as sl
from tests.released import record

RELEASES = sorted((Path(__file__).parents[1] / "data" / "released").iterdir())

newest_release = pytest.mark.parametrize("release", RELEASES[-1:], ids=lambda folder: folder.name)


def saved_files(pattern):
    return [path for release in RELEASES for path in sorted(release.glob(pattern))]


def file_id(path):
    return "-".join(path.relative_to(RELEASES[0].parent).parts)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


@newest_release
def test_names_are_kept(release):
    api, classes = recorded(release, "api"), record.public_classes()
    assert set(api["exports"]) <= {name for name in sl.__all__ if hasattr(sl, name)}
    for name, cls in classes.items():
        assert set(api["members"].get(name, [])) <= {*record.members(cls), *dir(cls)}, name
        assert set(api["bases"].get(name, [])) <= {base.__name__ for base in cls.__mro__}, name
    assert api["members"].keys() <= classes.keys()


@newest_release
def test_every_released_call_still_binds_the_same_arguments(release):
    today = record.signatures()
    for name, released in recorded(release, "api")["signatures"].items():
        positional = [parameter for parameter in released if parameter[1] != "KEYWORD_ONLY"]
        assert [p[:2] for p in today[name][: len(positional)]] == [p[:2] for p in positional], name
        defaults = {parameter: default for parameter, _, default in today[name]}
        for parameter, _, released_default in released:
            default = defaults.pop(parameter)
            assert released_default in (None, default), (name, parameter)
        assert None not in defaults.values(), f"{name} has a new parameter that is required"


@newest_release
def test_bundled_patterns_are_kept(release):
    for name, cells in recorded(release, "api")["bundled"].items():
        assert set(sl.named(name)) == set(map(tuple, cells)), name


@newest_release
def test_commands_and_flags_are_kept(release):
    for command, flags in recorded(release, "api")["flags"].items():
        assert set(flags) <= set(record.flags(command)), command


@newest_release
def test_json_keys_keep_their_types(release):
    for line, keys in recorded(release, "api")["json"].items():
        assert set(keys) <= set(record.json_keys(json.loads(record.command_line(line)))), line


@pytest.mark.parametrize("path", saved_files("patterns/*"), ids=file_id)
def test_saved_patterns_open_whole(path):
    name, extension, *_ = path.name.split(".")
    saved, pattern = recorded(path.parents[1], "patterns")[name], sl.load(path)
    cells = set(map(tuple, saved["cells"]))
    if extension == "cells" and cells and ":" not in pattern.rule:  # It has no position off a grid.
        left, top = map(min, zip(*cells, strict=True))
        cells = {(x - left, y - top) for x, y in cells}
    assert set(pattern) == cells
    if extension != "lif":
        assert pattern.name == saved.get("name")
        assert list(pattern.comments) == saved.get("comments", [])
    if extension in ("rle", "mc"):
        assert pattern.rule == saved.get("rule", "B3/S23")
        assert pattern.generation == saved.get("generation", 0)


@pytest.mark.parametrize("path", saved_files("*checkpoint.json"), ids=file_id)
def test_a_saved_search_resumes_to_the_released_result(path, tmp_path):
    search, heard = recorded(path.parent, path.stem.replace("checkpoint", "search")), []
    options = record.search_options(search)
    options["checkpoint"] = shutil.copyfile(path, tmp_path / "checkpoint.json")
    result = sl.search_soups(search["resumed"], on_progress=heard.append, **options)
    assert min(heard) >= search["saved"]
    today = json.loads(json.dumps(vars(result)))
    assert {key: today[key] for key in search["result"]} == search["result"]


@pytest.mark.parametrize("path", saved_files("states/*"), ids=file_id)
def test_saved_states_open_whole_and_saved_runs_resume(path, tmp_path):
    name, *kind, extension = path.name.split(".")
    saved, start = (
        recorded(path.parents[1], "states")[name],
        sl.load(path.with_name(f"{name}.{extension}")),
    )
    assert (start.rule, record.listed(start)) == (saved["rule"], saved["start"])
    if kind:
        heard, checkpoint = [], shutil.copyfile(path, tmp_path / path.name)
        end = start.advance(record.RUN["resumed"], checkpoint=checkpoint, on_progress=heard.append)
        assert min(heard) >= record.RUN["saved"]
        assert record.listed(end) == saved["end"]


@pytest.mark.parametrize("path", saved_files("boards/*"), ids=file_id)
def test_saved_boards_open_whole(path, cli):
    assert json.loads(cli("board", path, "--json").out)["board"] == record.BOARD
