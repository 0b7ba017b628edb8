"""The rules in which a pattern runs as it does in its own, given the neighbourhoods that occur."""

from collections.abc import Mapping, Set
from functools import cache

from sparselife.rules import Rule, hensel, parse_rule
from sparselife.rules.rule import CENTRE, NEIGHBOURHOODS

RuleRange = tuple[str, str]
"""The least rule and the greatest. Every rule between them will do."""

_Terms = Mapping[tuple[int, str], Set[int]]
"""For each count and letter that a rule may name, the arrangements of neighbours that it covers."""

_NEIGHBOURS_BY_SUFFIX = {"": 8, "H": 6, "V": 4}


def totalistic_range(neighbourhoods: Set[int], rule: Rule) -> RuleRange | None:
    """Return the range among rules that count neighbours, on the rule's own neighbourhood."""
    suffix = rule.notation[-1] if rule.notation.startswith("B") else ""
    suffix = suffix if suffix in _NEIGHBOURS_BY_SUFFIX else ""
    return _range(neighbourhoods, rule, _totalistic_terms(suffix), suffix)


def isotropic_range(neighbourhoods: Set[int], rule: Rule) -> RuleRange | None:
    """Return the range among rules that also tell arrangements apart, by Hensel's letters."""
    return _range(neighbourhoods, rule, _isotropic_terms(), "")


@cache
def _totalistic_terms(suffix: str) -> _Terms:
    counts = range(_NEIGHBOURS_BY_SUFFIX[suffix] + 1)
    tables = {count: parse_rule(f"B/S{count}{suffix}").table for count in counts}
    return {
        (count, ""): {n - CENTRE for n in NEIGHBOURHOODS if table[n]}
        for count, table in tables.items()
    }


@cache
def _isotropic_terms() -> _Terms:
    return {
        (count, letter): hensel.arrangements(count, letter) if letter else arrangements
        for (count, _), arrangements in _totalistic_terms("").items()
        for letter in hensel.letters(count) or [""]
    }


def _range(neighbourhoods: Set[int], rule: Rule, terms: _Terms, suffix: str) -> RuleRange | None:
    """Return None if the pattern needs two outcomes from one term."""
    least, greatest = [], []
    for centre in 0, CENTRE:
        outcomes = {
            term: {rule.table[ring + centre] for ring in rings if ring + centre in neighbourhoods}
            for term, rings in terms.items()
        }
        if not centre and not outcomes[0, ""]:
            outcomes[0, ""] = {0}  # B0 is never added.
        if {0, 1} in outcomes.values():
            return None
        least.append(_spelled([term for term, seen in outcomes.items() if 1 in seen]))
        greatest.append(_spelled([term for term, seen in outcomes.items() if 0 not in seen]))
    low, high = (
        str(parse_rule(f"B{birth}/S{survival}{suffix}", grid=rule.grid))
        for birth, survival in (least, greatest)
    )
    return low, high


def _spelled(terms: list[tuple[int, str]]) -> str:
    letters: dict[int, str] = {}
    for count, letter in terms:
        letters[count] = letters.get(count, "") + letter
    return "".join(f"{count}{chosen}" for count, chosen in letters.items())
