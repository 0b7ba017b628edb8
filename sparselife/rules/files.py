"""Golly's rule files: where they are found, and how their tables, trees and colours are read.

A file has sections that start with lines such as `@RULE name`, `@TABLE`, `@TREE` and `@COLORS`.
"""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import ClassVar, NamedTuple

from sparselife import limits
from sparselife.cells import Cell
from sparselife.errors import LimitError, RuleError, quoted
from sparselife.rules import diagram, transitions
from sparselife.rules.diagram import HERE, NE, NW, SE, SW, Diagram, E, N, S, W
from sparselife.rules.families import gradient
from sparselife.rules.grid import Grid
from sparselife.rules.rule import MOST_STATES, NEIGHBOURHOODS, WEIGHTS, Colour, Rule, States
from sparselife.rules.transitions import Transition
from sparselife.support.forks import cached_property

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


def rule_in(text: str, source: str, grid: Grid | None) -> Rule:
    """Return the rule that the text of a rule file defines. Errors call the file `source`."""
    try:
        name, states = _parse("\n".join(map(str.rstrip, re.split("\r\n?|\n", text))).rstrip())
    except (RuleError, LimitError) as error:
        raise type(error)(f"{source}: {error}") from None
    table = b""
    if states.count == 2:  # The engines for two states run this like any other.
        cases = ([bool(n & WEIGHTS[at]) for at in states._diagram.places] for n in NEIGHBOURHOODS)
        table = bytes(map(states._diagram.next_state, cases))
    return Rule(name, table, grid, states)


def load(path: Path, grid: Grid | None) -> Rule:
    limits.check_bytes(path.stat().st_size)
    return rule_in(path.read_text("utf-8-sig", "replace"), str(path), grid)


def name_in(text: str) -> str | None:
    """Return the name that the text of a rule file gives its rule."""
    match = re.search(r"^[ \t]*+@RULE[ \t]++([^\s:]++)[ \t\r]*+$", text, re.MULTILINE)
    return match[1] if match else None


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


def _sections(text: str) -> dict[str, list[_Line]]:
    """Return the lines of each section, without comments. Of two alike, the first counts."""
    sections: dict[str, list[_Line]] = {}
    lines: list[_Line] = []
    for number, line in enumerate(text.split("\n"), 1):
        if heading := re.match(r"\s*@([A-Z]+)", line):
            sections.setdefault(heading[1], lines := [])
        elif content := line.partition("#")[0].strip():
            lines.append(_Line(number, content))
    return sections


@lru_cache(maxsize=16)
def _parse(text: str) -> tuple[str, FileStates]:
    if not (name := name_in(text)):
        raise RuleError("a rule file starts with a line such as `@RULE MyRule`")
    sections = _sections(text)
    if not (first := next((kind for kind in sections if kind in ("TABLE", "TREE")), None)):
        raise RuleError("there is no @TABLE and no @TREE, so the file defines no rule")
    result = (_table if first == "TABLE" else _tree)(sections[first])
    return name, FileStates(len(result.levels[0][0]), text[text.index("@RULE") :], result)


def _settings(lines: list[_Line], keys: list[str]) -> tuple[list[_Line], list[_Line]]:
    """Return a line that holds just the value for each of these keys, and all the other lines."""
    values, others = {}, []
    for line in lines:
        key, *value = re.split(r"\s*[:=]\s*", line.text, maxsplit=1)
        if key in keys and value:
            values[key] = line._replace(text=value[0])
        else:
            others.append(line)
    if missing := [key for key in keys if key not in values]:
        raise RuleError(f"no line gives {missing[0]}")
    return [values[key] for key in keys], others


def _table(lines: list[_Line]) -> Diagram:
    (states, kind, symmetry), body = _settings(lines, ["n_states", "neighborhood", "symmetries"])
    count = states.integer(states.text, "number of states", range(2, MOST_STATES + 1))
    if kind.text not in _NEIGHBOURHOODS:
        raise kind.error(f"{quoted(kind.text)} is none of {', '.join(_NEIGHBOURHOODS)}")
    neighbours, symmetries = _NEIGHBOURHOODS[kind.text]
    if symmetry.text not in (allowed := ["none", *symmetries.split(), "permute"]):
        raise symmetry.error(f"{quoted(symmetry.text)} is none of {', '.join(allowed)}")
    listed = _transitions(body, count, columns=len(neighbours) + 2)
    return transitions.to_diagram(listed, count, neighbours, symmetry.text)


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
    if kind.text not in ("4", "8"):
        raise kind.error(f"a tree has 4 or 8 neighbours, not {quoted(kind.text)}")
    places = _TREE_PLACES[8 - int(kind.text) :]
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
