"""Golly's rule files: where they are found, and how their tables, trees and colours are read.

A file has sections that start with lines such as `@RULE name`, `@TABLE`, `@TREE` and `@COLORS`.
An older `.table` or `.tree` file is one such section, without its heading.
"""

import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import ClassVar, NamedTuple

from sparselife.cells import Cell
from sparselife.errors import LimitError, RuleError, quoted
from sparselife.rules import diagram, transitions
from sparselife.rules.diagram import HERE, NE, NW, SE, SW, Diagram, E, N, S, W
from sparselife.rules.families import gradient
from sparselife.rules.grid import Grid
from sparselife.rules.rule import MOST_STATES, NEIGHBOURHOODS, WEIGHTS, Colour, Rule, States
from sparselife.rules.transitions import Transition
from sparselife.support.forks import cached_property
from sparselife.support.text import INVISIBLE, decoded, printable

EXTENSIONS = ".rule", ".table", ".tree"
MOST_BYTES = 16 << 20

_NAME = r"[\w+.()'-]++"
"""A name with other characters could lead out of a folder, or break the header of an RLE."""
_FIRST_LINE = rf"(?m)^[ \t]*+(@RULE[ \t]++({_NAME}))[ \t]*+(?:#.*)?$"

WIREWORLD = "\n".join(
    [
        "@RULE WireWorld",
        "Brian Silverman's rule. The states are empty, an electron's head, its tail, and wire.",
        "@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:permute",
        *(f"var any{i}={{0,1,2,3}}\nvar quiet{i}={{0,2,3}}" for i in range(8)),
        "1,any0,any1,any2,any3,any4,any5,any6,any7,2",
        "2,any0,any1,any2,any3,any4,any5,any6,any7,3",
        "3,1,any1,quiet2,quiet3,quiet4,quiet5,quiet6,quiet7,1",
        "@COLORS\n1 0 128 255\n2 255 255 255\n3 255 128 0",
    ]
)

_NEIGHBOURHOODS: dict[str, tuple[tuple[Cell, ...], str]] = {
    "Moore": (diagram.MOORE, "rotate4 rotate8 reflect_horizontal rotate4reflect rotate8reflect"),
    "vonNeumann": (diagram.VON_NEUMANN, "rotate4 reflect_horizontal rotate4reflect"),
    "hexagonal": (diagram.HEXAGONAL, "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": ((W, E), "reflect"),
}
"""The neighbours of each kind of table, and its symmetries besides `none` and `permute`."""
_TREE_PLACES = NW, NE, SW, SE, N, W, E, S, HERE
_GOLLY_GROUND, _RED, _YELLOW = (48, 48, 48), (255, 0, 0), (255, 255, 0)
_LONGEST_NUMBER = 9
_TOO_LONG = f"a rule file holds at most {MOST_BYTES >> 20} MiB"


@dataclass(frozen=True)
class FileStates(States):
    """The states of a rule file. Every one but 0 counts as live, as in Golly."""

    text: str = ""
    _diagram: Diagram = field(default=Diagram((), ()), compare=False, repr=False)

    are_numbers: ClassVar[bool] = True

    @cached_property
    def live(self) -> frozenset[int]:
        return frozenset(self.all[1:])

    @property
    def after(self) -> tuple[tuple[int, int], ...] | None:
        return super().after if self.count == 2 else None

    @property
    def file_text(self) -> str:
        return "" if self.text == WIREWORLD else self.text

    def diagram(self, rule: Rule) -> Diagram:
        return self._diagram

    def colours(self, *, dark: bool) -> list[Colour | None]:
        """A file's colours are made for Golly's dark ground, so they bring that with them."""
        lines = _sections(self.text).get("COLORS", [])
        colours: list[Colour | None] = [_GOLLY_GROUND if lines else None]
        colours += gradient(_RED, _YELLOW if dark or lines else (222, 184, 0), self.count - 1)
        for line in lines:
            leading = re.match(r"[\d\s,]*", line.text, re.ASCII)
            match [int(n[-3:]) % 256 for n in re.findall(r"\d+", leading[0] if leading else "")]:
                case [r, g, b, last_r, last_g, last_b, *_]:
                    colours[1:] = gradient((r, g, b), (last_r, last_g, last_b), self.count - 1)
                case [state, r, g, b, *_] if state < self.count:
                    colours[state] = r, g, b
        return colours


def rule_in(text: str, source: str, grid: Grid | None, first_line: int = 1) -> Rule:
    """Return the rule that the text of a rule file defines. Errors call the file `source`."""
    try:
        name, table, states = _parse(text, first_line)
    except (RuleError, LimitError) as error:
        raise type(error)(f"{source}: {error}") from None
    return Rule(name, table, grid, states)


def load(path: Path, grid: Grid | None) -> Rule:
    source = printable(str(path))
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise RuleError(f"can't read the rule file {source}: {cause}") from None
    if len(data) > MOST_BYTES:
        raise LimitError(f"{source}: {_TOO_LONG}")
    text = decoded(data)
    if path.suffix.lower() == ".rule":
        return rule_in(text, source, grid)
    name = re.sub(r"[^\w+.-]", "_", path.stem)
    return rule_in(f"@RULE {name}\n@{path.suffix[1:].upper()}\n{text}", source, grid, -1)


def name_in(text: str) -> str:
    """Return the name that the text of a rule file gives its rule, if any."""
    match = re.search(_FIRST_LINE, text)
    return match[2] if match else ""


def find(name: str, sought: list[Path]) -> Path | None:
    """Return the first file of that name in these folders."""
    paths = (folder / f"{name}{ending}" for folder in sought for ending in EXTENSIONS)
    # Path.is_file would raise on a very long name.
    return next(filter(os.path.isfile, paths), None) if re.fullmatch(_NAME, name) else None


def names(sought: list[Path]) -> list[str]:
    """List the names of the rule files in these folders."""
    found: list[str] = []
    for folder in sought:
        with suppress(OSError):
            found += (path.stem for path in folder.iterdir() if path.suffix in EXTENSIONS)
    return found


def folders(beside: Path | None) -> list[Path]:
    """List the folders in which a rule's name is sought, in order."""
    own = filter(None, os.environ.get("SPARSELIFE_RULES", "").split(os.pathsep))
    programs = filter(None, map(shutil.which, ["golly", "bgolly"]))
    gollys: list[str | Path] = [
        *map(os.path.expanduser, ["~/.golly", "~/Library/Application Support/Golly"]),
        os.path.expandvars("$APPDATA/Golly"),
        *(Path(program).resolve().parent for program in programs),
        "/usr/local/share/golly",
        "/usr/share/golly",
    ]
    installed = (path for golly in gollys if os.path.isdir(path := Path(golly, "Rules")))  # noqa: PTH112
    return [*filter(None, [beside]), *map(Path, own), *dict.fromkeys(installed)]


class _Line(NamedTuple):
    number: int
    text: str

    def error(self, cause: str) -> RuleError:
        return RuleError(f"line {self.number}: {cause}")

    def integer(self, word: str, what: str, allowed: range) -> int:
        is_number = word.isascii() and word.isdigit() and len(word) <= _LONGEST_NUMBER
        if not is_number or int(word) not in allowed:
            choice = f"from {allowed.start} to {allowed.stop - 1}" if allowed else "defined above"
            raise self.error(f"{quoted(word)} is no {what} {choice}")
        return int(word)

    def choice(self, allowed: Collection[str]) -> str:
        for word in allowed:
            if word.lower() == self.text.lower():
                return word
        raise self.error(f"{quoted(self.text)} is none of {', '.join(allowed)}")


def _sections(text: str, first_line: int = 1) -> dict[str, list[_Line]]:
    """Return the lines of each section, without comments. Of two alike, the first counts."""
    sections: dict[str, list[_Line]] = {}
    lines: list[_Line] = []
    for number, line in enumerate(text.split("\n"), first_line):
        if heading := re.match(r"\s*@([A-Z]+)", line):
            sections.setdefault(heading[1], lines := [])
        elif content := line.partition("#")[0].strip():
            lines.append(_Line(number, content))
    return sections


@lru_cache(maxsize=16)
def _parse(text: str, first_line: int) -> tuple[str, bytes, FileStates]:
    """Return the rule's name, its table if it has two states, and its states."""
    if len(text) > MOST_BYTES:
        raise LimitError(_TOO_LONG)
    text = _plain_text(text)
    if not (start := re.search(_FIRST_LINE, text)):
        raise RuleError("a rule file starts with a line such as `@RULE My-Rule`, in one word")
    first_line += text.count("\n", 0, start.start())
    text = text[start.start(1) :]
    sections = _sections(text, first_line)
    if not (first := next((kind for kind in sections if kind in ("TABLE", "TREE")), None)):
        raise RuleError("there is no @TABLE and no @TREE, so the file defines no rule")
    result = (_table if first == "TABLE" else _tree)(sections[first])
    states, table = FileStates(len(result.levels[0][0]), text, result), b""
    if states.count == 2:  # The engines for two states run this like any other.
        cases = ([bool(n & WEIGHTS[at]) for at in result.places] for n in NEIGHBOURHOODS)
        table = bytes(map(result.next_state, cases))
    return start[2], table, states


def _plain_text(text: str) -> str:
    """Rules are equal if their texts are, so leave nothing in one that saving it would change."""
    text = text.rstrip("\x1a").translate(str.maketrans(INVISIBLE))
    lines = (line.rstrip() for line in re.split("\r\r\n|\r\n?|\n", text))
    return "\n".join(line if line.isprintable() else printable(line) for line in lines).rstrip()


def _settings(lines: list[_Line], keys: list[str]) -> tuple[list[_Line], list[_Line]]:
    """Return a line that holds just the value for each of these keys, and all the other lines."""
    values, others = {}, []
    for line in lines:
        key, *value = re.split("[:=]", line.text, maxsplit=1)
        if (key := key.rstrip().lower()) in keys and value:
            values[key] = line._replace(text=value[0].strip())
        else:
            others.append(line)
    if missing := [key for key in keys if key not in values]:
        raise RuleError(f"no line gives {missing[0]}")
    return [values[key] for key in keys], others


def _table(lines: list[_Line]) -> Diagram:
    (states, kind, symmetry), body = _settings(lines, ["n_states", "neighborhood", "symmetries"])
    count = states.integer(states.text, "number of states", range(2, MOST_STATES + 1))
    neighbours, symmetries = _NEIGHBOURHOODS[kind.choice(_NEIGHBOURHOODS)]
    chosen = symmetry.choice(["none", *symmetries.split(), "permute"])
    listed = _transitions(body, count, columns=len(neighbours) + 2)
    return transitions.to_diagram(listed, count, neighbours, chosen)


def _transitions(lines: list[_Line], count: int, columns: int) -> Iterator[Transition]:
    """Yield the transitions in order. A variable that a line repeats is *bound* to one state."""
    variables: dict[str, tuple[int, ...]] = {}
    as_input = lru_cache(None)(transitions.Input)

    def values(line: _Line, word: str) -> tuple[int, ...]:
        return variables.get(word) or (line.integer(word, "variable and no state", range(count)),)

    for line in lines:
        words = re.findall(r"[^\s,={}]+", line.text)
        if words[:1] == ["var"]:
            if len(words) < 3:
                raise line.error("a variable reads like `var a={0,1}`")
            variables[words[1]] = tuple(
                dict.fromkeys(s for w in words[2:] for s in values(line, w))
            )
            continue
        if "," not in line.text and count <= 10 and len(line.text.split()[0]) == columns:
            words = list(line.text)  # With one digit to a state, the commas may be left out.
        if len(words) < columns or line.text.rstrip(", ").count(",") >= columns or "{" in line.text:
            raise line.error(
                f"a transition is {columns} states or variables, not {quoted(line.text)}"
            )
        words = words[:columns]
        accepted = {word: values(line, word) for word in words}
        # Where two cases of a line overlap, Golly's order counts: the first name changes fastest.
        bound = sorted((word for word in accepted if words.count(word) > 1), reverse=True)
        if words[-1] not in bound and len(accepted[words[-1]]) > 1:
            raise line.error(f"the next state is {quoted(words[-1])}, which no input settles")
        for choice in product(*(accepted[word] for word in bound)):
            case = accepted | {word: (state,) for word, state in zip(bound, choice, strict=True)}
            centre, *neighbours = (as_input(case[word]) for word in words[:-1])
            yield Transition(centre, tuple(neighbours), case[words[-1]][0])


def _tree(lines: list[_Line]) -> Diagram:
    """Read lines of a level and a child for each state. The children of level 1 are states."""
    (states, kind, size), body = _settings(lines, ["num_states", "num_neighbors", "num_nodes"])
    count = states.integer(states.text, "number of states", range(2, MOST_STATES + 1))
    places = _TREE_PLACES[8 - int(kind.choice(["4", "8"])) :]
    levels: list[int] = []
    nodes: list[list[int]] = []
    for line in body:
        first, *words = line.text.split()
        level = line.integer(first, "level", range(1, len(places) + 1))
        if len(words) != count:
            raise line.error(f"a node has {count} children, not {len(words)}")
        what, allowed = ("state", range(count)) if level == 1 else ("node", range(len(nodes)))
        nodes.append([line.integer(word, what, allowed) for word in words])
        if level > 1 and any(levels[child] != level - 1 for child in nodes[-1]):
            raise line.error(f"the children of this node must have the level {level - 1}")
        levels.append(level)
    if size.text != str(len(nodes)) or levels[-1:] != [len(places)]:
        raise size.error(
            f"there are {len(nodes)} nodes, or the last is no root: is a part missing?"
        )
    root, every_state = len(nodes) - 1, range(count)
    return diagram.build(places, root, lambda _, n, state: nodes[n][state], lambda *_: every_state)
