"""Records what a release promises: `python -m tests.released.record FOLDER`.

Run it once on each release, into `tests/data/released/VERSION`. Every release keeps the files
that it saved, and the newest one also its names in `api.json`. The tests ask today's code the same
questions, and compare the answers.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import os
import re
import sys
import warnings
from pathlib import Path
from unittest.mock import patch

import sparselife as sl
from sparselife.cli import main as run_command
from tests.states import state_soup
from tests.strategies import grid_soup, soup

JSON_COMMANDS = [
    "run glider -g 4 --json",
    "info glider --json",
    "analyze glider --json",
    "search --soups 3 --seed a --json",
]
KEYED_BY_APGCODE = {"census", "samples"}
SEARCH = {"seed": "a", "rule": "B3/S23", "saved": 300, "resumed": 500}
SYMMETRIC_SEARCH = SEARCH | {"symmetry": "C2_1"}

PATTERNS = {
    "notes": {
        "cells": soup(20, corner=(-7, -90)),
        "generation": 1234,
        "name": "Café ☃",
        "comments": ["first line", "", "#R B2/S is only a comment"],
    },
    "far": {"cells": soup(5, corner=(2**200, -(2**70))) | {(0, 0)}, "generation": 10**40},
    "klein": {"cells": grid_soup(12, 9, seed=1), "rule": "B36/S23:K12*+1,9"},
    "hensel": {"cells": soup(9, seed=2), "rule": "B3/S2-i34q"},
    "empty": {"cells": set()},
}
WITH_STATES = {
    "history": {"states": state_soup(20, 9, 7, corner=(-7, -90)), "rule": "LifeHistory"},
    "generations": {"states": state_soup(12, 9, 200, corner=(-6, -4)), "rule": "345/2/200:T12,9"},
}
TABLE = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n010002\n"
BOARD = [[0, 0, 0, 0, 0], [0, 1, 1, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 0, 0]]
BOARD_EXTENSIONS = ["csv", "json", "txt", "cells", "npy", "png", "pbm"]
RUN = {"saved": 30, "resumed": 70}
EXTENSIONS = ["rle", "rle.gz", "mc", "mc.gz", "cells", "lif"]


def command_line(arguments):
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    wide = patch.dict(os.environ, COLUMNS="300", NO_COLOR="1")
    with wide, contextlib.redirect_stdout(output), contextlib.suppress(SystemExit):
        run_command(arguments.split() if isinstance(arguments, str) else list(map(str, arguments)))
    return output.buffer.getvalue().decode()


def parameters(function):
    """Return the name, kind and default of each parameter, where None means that it is required."""

    def default(parameter):
        if parameter.default is parameter.empty:
            return None
        return "unchanged" if type(parameter.default) is object else repr(parameter.default)

    return [
        [p.name, p.kind.name, default(p)] for p in inspect.signature(function).parameters.values()
    ]


def public_classes():
    """Return the exported classes, and those of the results that exported functions give."""
    search = sl.search_soups(1, seed="a")
    results = [sl.analyze(sl.Pattern()), search, search.longest_lived[0], sl.Pattern().animate()]
    exported = [getattr(sl, name) for name in sl.__all__]
    return {cls.__name__: cls for cls in [*filter(inspect.isclass, exported), *map(type, results)]}


def members(cls):
    fields = (
        [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    own = [name for name in vars(cls) if not name.startswith("_") or _is_operator(cls, name)]
    return sorted({*fields, *own})


def _is_operator(cls, name):
    return cls is sl.Pattern and name.endswith("_") and inspect.isfunction(vars(cls)[name])


def signatures():
    functions = {name: getattr(sl, name) for name in sl.__all__}
    for class_name, cls in public_classes().items():
        functions |= {f"{class_name}.{name}": vars(cls).get(name) for name in members(cls)}
    return {name: parameters(f) for name, f in functions.items() if inspect.isfunction(f)}


def commands():
    listing = command_line("--help").partition("Commands")[2]
    return re.findall(r"^\W+([a-z-]+)  ", listing, re.MULTILINE)


def flags(command):
    return sorted(set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", command_line(f"{command} --help"))))


def json_keys(value, path=""):
    """Yield the path and the type of every value in a JSON document."""
    yield f"{path}: {type(value).__name__}"
    if isinstance(value, dict) and path.rpartition(".")[2] not in KEYED_BY_APGCODE:
        for key, inner in value.items():
            yield from json_keys(inner, f"{path}.{key}")
    elif isinstance(value, list) and value:
        yield from json_keys(value[0], f"{path}[]")


def api():
    classes = public_classes()
    return {
        "exports": sl.__all__,
        "members": {name: members(cls) for name, cls in classes.items()},
        "bases": {name: [base.__name__ for base in cls.__mro__] for name, cls in classes.items()},
        "signatures": signatures(),
        "bundled": {name: sorted(sl.named(name)) for name in sl.names()},
        "flags": {command: flags(command) for command in ["", *commands()]},
        "json": {line: [*json_keys(json.loads(command_line(line)))] for line in JSON_COMMANDS},
    }


def search_options(search):
    return {key: search[key] for key in ("seed", "rule", "symmetry") if key in search}


def save_search(folder, prefix, search):
    """Save a checkpoint, and the result that going on from it must give."""
    options = search_options(search)
    sl.search_soups(search["saved"], checkpoint=folder / f"{prefix}checkpoint.json", **options)
    result = dataclasses.asdict(sl.search_soups(search["resumed"], **options))
    write_json(folder / f"{prefix}search.json", search | {"result": json.loads(json.dumps(result))})


def save_patterns(folder):
    """Save each pattern in each format, and return what was put into each file."""
    for name, parts in PATTERNS.items():
        for extension in EXTENSIONS:
            if (name, extension) != ("far", "cells"):  # Such a picture would be too large.
                with warnings.catch_warnings(action="ignore"):
                    sl.Pattern(**parts).save(folder / f"{name}.{extension}")
    return {name: parts | {"cells": sorted(parts["cells"])} for name, parts in PATTERNS.items()}


def save_states(folder):
    """Save patterns with states and a checkpoint of each one's run, and return what they hold."""
    patterns = {name: sl.Pattern(p["states"], rule=p["rule"]) for name, p in WITH_STATES.items()}
    if hasattr(sl.Pattern, "select"):  # Earlier releases ran no rule tables.
        (table := folder / "Drift.rule").write_text(TABLE)
        patterns["table"] = sl.Pattern(state_soup(9, 9, 3), rule=str(table))
        table.unlink()
    saved = {}
    for name, start in patterns.items():
        for extension in "rle", "mc":
            start.save(folder / f"{name}.{extension}")
            start.advance(RUN["saved"], checkpoint=folder / f"{name}.checkpoint.{extension}")
        ends = {"start": start, "end": start.advance(RUN["resumed"])}
        saved[name] = {"rule": start.rule} | {key: listed(each) for key, each in ends.items()}
    return saved


def listed(pattern):
    return sorted([x, y, state] for (x, y), state in pattern.states.items())


def save_boards(folder):
    """Save a board that stays as it is, in each notation."""
    (source := folder / "source").write_text(json.dumps(BOARD))
    for extension in BOARD_EXTENSIONS:
        command_line(["board", source, "-o", folder / f"block.{extension}"])
    source.unlink()


def write_json(path, content):
    """Write one line for each entry of each section, so that a reader can find it."""

    def section(entries):
        if not isinstance(entries, dict):
            return json.dumps(entries)
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        return "{\n" + ",\n".join(lines) + "\n }"

    sections = (f" {json.dumps(key)}: {section(entries)}" for key, entries in content.items())
    path.write_text("{\n" + ",\n".join(sections) + "\n}\n")


def main(folder):
    for part in "patterns", "states", "boards":
        (folder / part).mkdir(parents=True)
    write_json(folder / "api.json", api())
    write_json(folder / "patterns.json", save_patterns(folder / "patterns"))
    write_json(folder / "states.json", save_states(folder / "states"))
    save_boards(folder / "boards")
    save_search(folder, "", SEARCH)
    save_search(folder, "symmetric-", SYMMETRIC_SEARCH)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
