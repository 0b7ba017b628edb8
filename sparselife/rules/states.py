"""Rules with more than two states: Generations and History.

In both families a cell sees only whether its neighbours are live. So a generation is the step of a
two-state rule, followed by a table from a cell's own state and that step's verdict to its next
state. The one exception is History's wall, beside which a live cell dies.
"""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sparselife.errors import RuleError, quoted
from sparselife.rules.notation import GENERATIONS_NAMES, LIFE, parse_rule
from sparselife.rules.rule import Rule
from sparselife.support.forks import cached_property

MOST_STATES = 256


class States(NamedTuple):
    family: Literal["Generations", "History"]
    after: tuple[tuple[int, int], ...]
    """For each state, the next one if the two-state rule says dead, and if it says live."""
    live: frozenset[int]
    """The states that count as neighbours."""
    wall: int | None = None

    @property
    def bit_count(self) -> int:
        """How many bits it takes to write any of the states."""
        return (len(self.after) - 1).bit_length()


# The states are empty, live, trail, marked and live, marked, start (also live), and wall.
HISTORY = States(
    "History",
    after=((0, 1), (2, 1), (2, 1), (4, 3), (4, 3), (4, 5), (6, 6)),
    live=frozenset({1, 3, 5}),
    wall=6,
)


def generations(count: int) -> States:
    """Return the states in which a live cell that does not survive ages until it is empty again."""
    ageing = ((state + 1) % count for state in range(2, count))
    return States("Generations", ((0, 1), (2, 1), *((n, n) for n in ageing)), frozenset({1}))


@dataclass(frozen=True, kw_only=True)
class MultiStateRule(Rule):
    """Its `notation` and `table` are those of the two-state rule beneath."""

    states: States

    def __str__(self) -> str:
        return f"{self._spelling}:{self.grid}" if self.grid else self._spelling

    @cached_property
    def beneath(self) -> Rule:
        """The two-state rule that gives the verdict on each cell, on the same grid."""
        return Rule(self.notation, self.table, self.grid)

    @cached_property
    def touch(self) -> Rule:
        """The rule in which any live neighbour makes a cell live. It finds a wall's reach."""
        if self.notation.endswith("H"):
            return parse_rule("B123456/S123456H").on(self.grid)
        if self.notation.endswith("V") or (self._is_map and len(self.notation) == _SHORT_MAP):
            return parse_rule("B1234/S1234V").on(self.grid)
        return parse_rule("B12345678/S12345678").on(self.grid)

    @property
    def _is_map(self) -> bool:
        return self.notation.startswith("MAP")

    @property
    def _spelling(self) -> str:
        if self.states.family == "History":
            return "LifeHistory" if self.notation == LIFE.notation else f"{self.notation}History"
        count = len(self.states.after)
        if self._is_map:
            return f"{self.notation}/{count}"
        return re.sub(r"B(.*)/S(.*?)([HV]?)$", rf"\2/\1/{count}\3", self.notation)


def is_history(rule: Rule | None) -> bool:
    return isinstance(rule, MultiStateRule) and rule.states.family == "History"


_SHORT_MAP = len("MAP") + 6
"""A MAP rule of this length reads only the four orthogonal neighbours."""

_HISTORY = re.compile(r"(?P<rule>.+)history", re.IGNORECASE)
_GENERATIONS = [
    re.compile(spelling, re.IGNORECASE | re.ASCII)
    for spelling in (
        r"g(?P<count>\d{1,9})(?P<rule>b.*s.*)(?P<suffix>)",
        r"(?P<rule>(?:map|[bs]{0,2}[\d/_]).*)[/_][cg]?(?P<count>\d{1,9})(?P<suffix>[hv]?)",
    )
]


def parse_any_rule(text: str) -> Rule:
    """Return the rule that `text` spells or names, with two states or with more.

    Code that can handle only two states calls `parse_rule`, which refuses the others by name.
    """
    try:
        return parse_rule(text)
    except RuleError:
        name, colon, grid = "".join(text.split()).partition(":")
        if not (split := _split_off_states(name)):
            raise
    spelling, states = split
    try:
        beneath = parse_rule(spelling + colon + grid)
    except RuleError as error:
        cause = "B0 goes with two states only" if "has B0" in str(error) else f"the {error}"
        raise RuleError(f"rule {quoted(text.strip())} can't be run: {cause}") from None
    if beneath.fills_empty_space:
        raise RuleError(f"rule {quoted(text.strip())} can't be run: B0 goes with two states only")
    if states is None:
        return beneath
    return MultiStateRule(beneath.notation, beneath.table, beneath.grid, states=states)


def _split_off_states(name: str) -> tuple[str, States | None] | None:
    """Return the spelling of the rule beneath and the states, if the name is of either family."""
    name = GENERATIONS_NAMES.get(re.sub(r"[\W_]", "", name.lower()), name)
    if match := _HISTORY.fullmatch(name):
        return re.sub("(?i)^life(?=[hv]$)", LIFE.notation, match["rule"]), HISTORY
    for spelling in _GENERATIONS:
        if match := spelling.fullmatch(name):
            count = int(match["count"])
            if not 2 <= count <= MOST_STATES:
                raise RuleError(f"a Generations rule has 2 to {MOST_STATES} states, not {count}")
            return match["rule"] + match["suffix"], generations(count) if count > 2 else None
    return None
