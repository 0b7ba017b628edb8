"""A rule: the states that a cell can have, how they change, and the grid.

Most rules rest on a *table* of two states, with an entry for each 3×3 neighbourhood. That is
numbered by adding the weights of its live cells:

    256 128  64
     32  16   8
      4   2   1
"""

from __future__ import annotations

import binascii
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import ClassVar, NamedTuple

from sparselife.cells import Cell
from sparselife.errors import RuleError
from sparselife.rules import diagram
from sparselife.rules.diagram import HERE, MOORE, Diagram
from sparselife.rules.grid import Grid
from sparselife.support.forks import cached_property

WEIGHTS = {(dx, dy): 256 >> (3 * (dy + 1) + dx + 1) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
CENTRE = WEIGHTS[HERE]
NEIGHBOURHOODS = range(512)
MOST_STATES = 256

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class States:
    """The two states of Life. Each family of rules that has other states is a subclass.

    Code outside this package asks these members, and never which family it has.
    """

    count: int = 2

    are_marks: ClassVar[bool] = False
    """Whether the live cells follow the rule beneath, and their states only mark them."""
    are_numbers: ClassVar[bool] = False
    """Whether the states have no meaning that we know, as in a rule table."""
    wall: ClassVar[int | None] = None
    """The state beside which a live cell dies, whatever the rule beneath says."""

    @property
    def plane_count(self) -> int:
        """How many bits it takes to write any of the states."""
        return (self.count - 1).bit_length()

    @cached_property
    def live(self) -> frozenset[int]:
        """The states that make up the population."""
        return frozenset({1})

    @property
    def after(self) -> tuple[tuple[int, int], ...] | None:
        """For each state, the next one if the rule beneath says dead, and if it says live.

        This is None if more matters of the neighbours than which are live and which are walls.
        """
        outcomes = ((self.outcome(s, False, None), self.outcome(s, True, None)) for s in self.all)
        return tuple(outcomes)

    @property
    def all(self) -> range:
        return range(self.count)

    @property
    def file_text(self) -> str:
        """The rule file that a saved pattern must carry, if the name alone would not be known."""
        return ""

    def carry_over_to(self, other: States) -> bool:
        """Say whether cells keep these states under the other's rule, or only whether they live."""
        are_alike = type(self) is type(other) or self.are_numbers or other.are_numbers
        return are_alike and other.count > 2

    def toggled(self, state: int) -> int:
        """Return the state that a cell gets when an edit makes it live, or no longer so."""
        return int(state not in self.live)

    def colours(self, *, dark: bool) -> list[Colour | None]:
        """List each state's colour on a dark or a light ground. None leaves it to the theme."""
        return [None] * self.count

    def spelling(self, beneath: str) -> str:
        """Return the canonical name of a rule, given that of the two-state rule beneath."""
        return beneath

    def notice(self, centre: int, noticed: Hashable, neighbour: int) -> Hashable:
        """Add to what has been noticed of the neighbours, beyond which of them are live."""
        return noticed

    def outcome(self, centre: int, lives: bool, noticed: Hashable) -> int:
        """Return a cell's next state, where `lives` is the verdict of the rule beneath."""
        return int(lives)

    def diagram(self, rule: Rule) -> Diagram:
        return _diagram_over_table(self, rule.table, rule.neighbours)


@lru_cache(maxsize=16)
def _diagram_over_table(states: States, table: bytes, neighbours: tuple[Cell, ...]) -> Diagram:
    """A summary is the centre, what was noticed, and the part of the table that can still apply."""
    places, live, notice = (HERE, *neighbours), states.live, cache(states.notice)
    after = states.after if states.wall is None else None
    cases = [0]
    for place in reversed(places):
        cases += [case + WEIGHTS[place] for case in cases]

    def read(depth: int, summary: tuple[int, Hashable, bytes], state: int) -> Hashable:
        centre, noticed, verdicts = summary
        half = len(verdicts) // 2
        verdicts = verdicts[half:] if state in live else verdicts[:half]
        if not depth and after and after[state][0] == after[state][1]:
            verdicts = bytes(half)  # The next state is settled, as that of an aged cell is.
        centre, noticed = (centre, notice(centre, noticed, state)) if depth else (state, None)
        if half == 1:
            return states.outcome(centre, bool(verdicts[0]), noticed)
        return centre, noticed, verdicts

    @cache
    def alike_neighbours(centre: int, noticed: Hashable) -> list[int]:
        return diagram.first_alike((s in live, notice(centre, noticed, s)) for s in states.all)

    def alike(depth: int, summary: tuple[int, Hashable, bytes]) -> list[int]:
        return alike_neighbours(*summary[:2]) if depth else list(states.all)

    return diagram.build(places, (0, None, bytes(table[case] for case in cases)), read, alike)


class Counts(NamedTuple):
    """The numbers of live neighbours with which a dead cell is born and a live one survives."""

    birth: frozenset[int]
    survival: frozenset[int]


@dataclass(frozen=True)
class Rule:
    notation: str
    """The canonical spelling of the two-state rule beneath, or the name of a rule file."""
    table: bytes = field(repr=False)
    """The two-state verdict on the centre of each neighbourhood. It is empty if there is none."""
    grid: Grid | None = None
    """The bounded grid, or None on the infinite plane."""
    states: States = field(default=States(), repr=False)
    neighbours: tuple[Cell, ...] = field(default=MOORE, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.fills_empty_space and not (self.grid and self.grid.is_finite):
            raise RuleError(
                f"rule {self} has B0, birth in empty space, which would fill an infinite board: "
                "give it a finite grid, such as :T100,100"
            )

    def __str__(self) -> str:
        if not self.grid:
            return self.name
        text = f"{self.name}:{self.grid}"
        return NameWithRule(text, self) if self.states.file_text else text

    @property
    def name(self) -> str:
        """The canonical spelling, without the grid."""
        text = self.states.spelling(self.notation)
        return NameWithRule(text, self) if self.states.file_text else text

    @property
    def without_file(self) -> Rule:
        """This rule of two states, spelled as a MAP if its name would need a rule file."""
        if not self.states.file_text:
            return self
        bits = int("".join(map(str, self.table)), 2).to_bytes(len(self.table) // 8)
        digits = binascii.b2a_base64(bits, newline=False).decode().rstrip("=")
        return Rule(f"MAP{digits}", self.table, self.grid)

    def on(self, grid: Grid | None) -> Rule:
        return replace(self, grid=grid)

    @property
    def has_two_states(self) -> bool:
        return self.states.count == 2

    def for_two_states(self, job: str) -> Rule:
        """Return this rule for a job that knows only live and dead cells, or refuse by its name."""
        if not self.has_two_states:
            raise RuleError(
                f"{job} works only with two states, and {self} has {self.states.count}: "
                f"the rule {self.beneath} keeps just the live cells"
            )
        return self

    def for_live_cells(self, job: str) -> Rule:
        """Do the same for a job that can pass over marks, and return the rule beneath those."""
        return self.beneath if self.states.are_marks else self.for_two_states(job)

    @cached_property
    def beneath(self) -> Rule:
        """The two-state rule that gives the verdict on each cell, or else Life, on this grid."""
        if self.has_two_states:
            return self
        return replace(self, states=States()) if self.table else LIFE.on(self.grid)

    @property
    def diagram(self) -> Diagram:
        return self.states.diagram(self)

    @property
    def fills_empty_space(self) -> bool:
        if self.table:
            return bool(self.table[0])
        return self.diagram.next_state(bytes(len(self.diagram.places))) > 0

    @cached_property
    def counts(self) -> Counts | None:
        """The table's counts for birth and survival, or None if more than the count matters."""
        outcomes = {(n & CENTRE, (n & ~CENTRE).bit_count(), self.table[n]) for n in NEIGHBOURHOODS}
        if len(outcomes) != len({(centre, count) for centre, count, _ in outcomes}):
            return None
        return Counts(
            birth=frozenset(count for centre, count, lives in outcomes if lives and not centre),
            survival=frozenset(count for centre, count, lives in outcomes if lives and centre),
        )


class NameWithRule(str):
    """The name of a rule from a file. It holds that rule, so `rule=p.rule` needs no search."""

    rule: Rule

    def __new__(cls, name: str, rule: Rule | None = None) -> NameWithRule:
        self = super().__new__(cls, name)
        if rule:  # Unpickling passes none, and sets it afterwards.
            self.rule = rule
        return self


LIFE = Rule(
    "B3/S23", bytes(3 in (n.bit_count(), (n & ~CENTRE).bit_count()) for n in NEIGHBOURHOODS)
)
