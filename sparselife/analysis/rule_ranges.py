"""The rules in which a pattern runs as it does in its own, and random rules among those.

A rule is spelled as a set of terms, such as B3 or S2a, each of which covers some neighbourhoods.
A run fixes the terms whose neighbourhoods occur in it, and leaves the others free.
"""

from collections.abc import Iterator, Set
from functools import cache
from itertools import count
from random import Random
from typing import NamedTuple

from sparselife import limits
from sparselife.analysis.budget import BudgetedSimulation
from sparselife.engines.counter import ghosts
from sparselife.errors import ArgumentError, LimitError, RuleError
from sparselife.parts import walls
from sparselife.parts.periods import GENERATIONS_TO_REPEAT, displacement
from sparselife.parts.shapes import Shape, halo, listed
from sparselife.pattern import Pattern, to_data
from sparselife.rules import WEIGHTS, Rule, hensel, parse_rule
from sparselife.rules.rule import CENTRE, NEIGHBOURHOODS
from sparselife.support.repeats import Repeats

MAX_CELLS_SEEN = 10_000_000
"""Every cell of every generation is looked at, so their number is limited."""

RuleRange = tuple[str, str]
"""The least rule and the greatest. Every rule between them will do."""

_NEIGHBOURS_BY_SUFFIX = {"": 8, "H": 6, "V": 4}


class _Term(NamedTuple):
    is_survival: bool
    neighbours: int
    letter: str


_B0 = _Term(is_survival=False, neighbours=0, letter="")


def rule_range(pattern: Pattern, generations: int, *, isotropic: bool = True) -> RuleRange:
    """Return the least and the greatest rule in which the pattern runs the same way for that long.

    They are spelled with Hensel's letters, or without if `isotropic` is false. B0 is never added.
    """
    data = to_data(pattern)
    cells, rule = data.live, data.rule.for_live_cells("rule_range")
    generations = limits.checked_count(generations, "the number of generations")
    simulation, repeats = BudgetedSimulation(cells, rule), Repeats(cells)
    seen, before, work = set[int](), None, 0
    for generation in range(1, generations + 1):
        work += simulation.population()
        ahead = (generations - generation) * simulation.population()
        if work + (ahead if generation > GENERATIONS_TO_REPEAT else 0) > MAX_CELLS_SEEN:
            raise LimitError(
                f"a rule range takes at most {MAX_CELLS_SEEN:,} cells in all generations, unless "
                "the pattern soon repeats"
            )
        live = listed(simulation.cells(), "a rule range")
        seen |= new_neighbourhoods(live, before, rule)
        before = live
        simulation.advance(1)
        if displacement(repeats.saved, simulation, rule):
            break
        repeats.renew(generation, simulation.cells)
    if walls.for_run(data, generations).walls:
        raise RuleError("the live cells meet a wall by then, and no two-state rule has walls")
    if found := range_of(seen, rule, isotropic=isotropic):
        return found
    family = "isotropic" if isotropic else "totalistic"
    raise RuleError(f"in no {family} rule does the pattern run as it does in {rule}")


def random_rules(least: str, greatest: str, *, seed: str | int | None = None) -> Iterator[str]:
    """Yield, without end, rules with all the terms of `least` and only terms of `greatest`.

    They have Hensel's letters only if one of those two has. Each is as likely as any other, so one
    may come twice. The same seed gives the same rules.
    """
    low, high = (parse_rule(rule).for_two_states("random_rules") for rule in (least, greatest))
    for isotropic in False, True:
        terms = _terms(low, isotropic=isotropic)
        needed, allowed = (
            [term for term, covered in terms.items() if rule.table[min(covered)]]
            for rule in (low, high)
        )
        spelled = [_spelled(each, low, isotropic=isotropic) for each in (needed, allowed)]
        if spelled == [str(low), str(high)]:
            break
    else:
        raise RuleError(
            f"{low} and {high} must be two-state rules in B/S notation, with one neighbourhood "
            "and one grid"
        )
    if not set(needed) <= set(allowed):
        raise ArgumentError(f"no rule lies between {low} and {high}: the first must be the least")
    if not isinstance(seed, str | None):
        seed = str(limits.checked_integer(seed, "a seed, if no text,"))
    chance, free = Random(seed), [term for term in allowed if term not in needed]
    choices = ([term for term in free if chance.random() < 0.5] for _ in count())
    return (_spelled(needed + chosen, low, isotropic=isotropic) for chosen in choices)


def new_neighbourhoods(live: Shape, before: Shape | None, rule: Rule) -> set[int]:
    """Return the neighbourhoods that occur, leaving out cells for which nothing has changed."""
    grid = rule.grid
    if grid:
        live, before = live | ghosts(live, grid), before and before | ghosts(before, grid)
    if grid and rule.fills_empty_space and before is None:
        centres = frozenset(grid.cells())
    else:
        centres = halo(live ^ (before or frozenset()))
    return {
        sum([weight for (dx, dy), weight in WEIGHTS.items() if (x + dx, y + dy) in live])
        for x, y in centres
        if not grid or (x, y) in grid
    }


def range_of(neighbourhoods: Set[int], rule: Rule, *, isotropic: bool) -> RuleRange | None:
    """Return the rules that treat these neighbourhoods as `rule` does, or None if no rule can."""
    outcomes = {
        term: {rule.table[n] for n in covered & neighbourhoods}
        for term, covered in _terms(rule, isotropic=isotropic).items()
    }
    outcomes[_B0] = outcomes[_B0] or {0}
    if {0, 1} in outcomes.values():
        return None
    least = [term for term, seen in outcomes.items() if 1 in seen]
    greatest = [term for term, seen in outcomes.items() if 0 not in seen]
    return _spelled(least, rule, isotropic=isotropic), _spelled(greatest, rule, isotropic=isotropic)


def _terms(rule: Rule, *, isotropic: bool) -> dict[_Term, set[int]]:
    """Map each term that a rule of this kind may have to the neighbourhoods that it covers."""
    return _isotropic_terms() if isotropic else _totalistic_terms(_suffix(rule))


def _suffix(rule: Rule) -> str:
    last = rule.notation[-1]
    is_spelled_out = rule.notation.startswith("B") and not rule.states.are_numbers
    return last if is_spelled_out and last in _NEIGHBOURS_BY_SUFFIX else ""


@cache
def _totalistic_terms(suffix: str) -> dict[_Term, set[int]]:
    terms = {}
    for neighbours in range(_NEIGHBOURS_BY_SUFFIX[suffix] + 1):
        table = parse_rule(f"B/S{neighbours}{suffix}").table
        survivals = {n for n in NEIGHBOURHOODS if table[n]}
        terms[_Term(False, neighbours, "")] = {n - CENTRE for n in survivals}
        terms[_Term(True, neighbours, "")] = survivals
    return terms


@cache
def _isotropic_terms() -> dict[_Term, set[int]]:
    terms = {}
    for term, covered in _totalistic_terms("").items():
        centre = CENTRE if term.is_survival else 0
        for letter in hensel.letters(term.neighbours):
            rings = hensel.arrangements(term.neighbours, letter)
            terms[term._replace(letter=letter)] = {ring + centre for ring in rings}
        if not hensel.letters(term.neighbours):
            terms[term] = covered
    return terms


def _spelled(terms: list[_Term], like: Rule, *, isotropic: bool) -> str:
    """Return the rule of those terms, with the neighbourhood and the grid of another."""
    births: dict[int, str] = {}
    survivals: dict[int, str] = {}
    for is_survival, neighbours, letter in sorted(terms):
        part = survivals if is_survival else births
        part[neighbours] = part.get(neighbours, str(neighbours)) + letter
    suffix = "" if isotropic else _suffix(like)
    notation = f"B{''.join(births.values())}/S{''.join(survivals.values())}{suffix}"
    return str(parse_rule(notation, grid=like.grid))
