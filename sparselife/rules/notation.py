"""Reading a rule in any of its spellings, and giving it one canonical spelling."""

import binascii
import re
from functools import lru_cache
from typing import NamedTuple

from sparselife.errors import RuleError, quoted
from sparselife.rules import hensel
from sparselife.rules.grid import Grid, parse_grid
from sparselife.rules.rule import CENTRE, NEIGHBOURHOODS, WEIGHTS, Rule

_NAMES = {
    "life": "B3/S23",
    "conwayslife": "B3/S23",
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "daynight": "B3678/S34678",
    "dayandnight": "B3678/S34678",
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "lifewithoutdeath": "B3/S012345678",
    "maze": "B3/S12345",
    "move": "B368/S245",
    "morley": "B368/S245",
    "diamoeba": "B35678/S5678",
    "replicator": "B1357/S1357",
    "drylife": "B37/S23",
    "pedestrianlife": "B38/S23",
    "tlife": "B3/S2-i34q",
    "justfriends": "B2-a/S12",
}
GENERATIONS_NAMES = {"briansbrain": "/2/3", "starwars": "345/2/4"}

_MOORE = 511 - CENTRE
_NEIGHBOURS_BY_SUFFIX = {
    "": _MOORE,
    "H": _MOORE - WEIGHTS[1, -1] - WEIGHTS[-1, 1],
    "V": WEIGHTS[0, -1] + WEIGHTS[-1, 0] + WEIGHTS[1, 0] + WEIGHTS[0, 1],
}

# The cells that a MAP rule reads, by its length in base64.
_MAP_CELLS = {86: _MOORE + CENTRE, 6: _NEIGHBOURS_BY_SUFFIX["V"] + CENTRE}
_HEXAGONAL_MAP_LENGTH = 22

_LONGEST_RULE = 1000  # far more than any valid rule and grid need
_HALF = r"(?:\d[acei-knqrtwyz\d-]*+)?"
_B, _S = rf"(?P<birth>{_HALF})", rf"(?P<survival>{_HALF})"
_SPELLINGS = [
    re.compile(rf"{halves}(?P<suffix>[hv]?)(?:/[cg]?(?P<states>\d+))?", re.ASCII)
    for halves in (
        rf"b{_B}(?:[/_]?s|[/_]|(?=[hv]?$)){_S}",
        rf"s{_S}(?:[/_]?b|[/_]|(?=[hv]?$)){_B}",
        rf"{_S}[/_]b?{_B}",
        rf"{_B}[/_]s{_S}",
    )
]
_NEEDS_TWO_STATES = "; boards and soup searches take only two-state rules"
_GENERATIONS = f"a multi-state Generations rule{_NEEDS_TWO_STATES}"
_NOT_RUN = ", which is not supported"
_OTHER_FAMILIES = {
    r"g\d+b.*s.*|[^/]*/[^/]*/[cg]?\d+[hv]": _GENERATIONS,
    r".+history": f"a multi-state History rule{_NEEDS_TWO_STATES}",
    r".+(?:super|investigator)": f"a multi-state rule that marks cells{_NOT_RUN}",
    r"r\d+,c\d+,.*|\d+,\d+,\d+,\d+,\d+|r\d+b\d+t.*": f"a Larger than Life rule{_NOT_RUN}",
    r"b[\domp-]*+/?s[\domp-]*+h": f"an isotropic hexagonal rule{_NOT_RUN}",
    r"w\d+": f"a one-dimensional rule{_NOT_RUN}",
}


class _Half(NamedTuple):
    """Birth or survival: its canonical spelling, and the neighbours with which it holds."""

    notation: str
    rings: frozenset[int]


def parse_rule(text: str, *, grid: Grid | None = None) -> Rule:
    """Return the rule that `text` spells or names. With `grid`, the text must not have its own."""
    if not isinstance(text, str):
        raise TypeError(f"a rule must be a string such as 'B3/S23', not {quoted(text)}")
    if len(text) > _LONGEST_RULE:
        raise RuleError(f"rule {quoted(text)} is too long to be one")
    name, _, suffix = "".join(text.split()).partition(":")
    own_grid = parse_grid(suffix)
    if own_grid and grid:
        raise RuleError(f"rule {quoted(text)} has a grid, but a board brings its own: leave it out")
    try:
        notation, table = _parse_transitions(name)
    except RuleError as error:
        raise RuleError(f"rule {quoted(text.strip())} {error}") from None
    return Rule(notation, table, own_grid or grid)


@lru_cache(maxsize=256)
def _parse_transitions(name: str) -> tuple[str, bytes]:
    if name[:3].upper() == "MAP":
        return _parse_map(name[3:].rstrip("="))
    spelling = (_NAMES | GENERATIONS_NAMES).get(re.sub(r"[\W_]", "", name.lower()), name).lower()
    spelling = re.sub("^g2(?=b)", "", spelling)  # Catagolue's Generations rule with two states
    for pattern in _SPELLINGS:
        if match := pattern.fullmatch(spelling):
            return _parse_birth_and_survival(**match.groupdict())
    for family, description in _OTHER_FAMILIES.items():
        if re.fullmatch(family, spelling):
            raise RuleError(f"is {description}")
    raise RuleError("is unknown: write a rule like B3/S23 (rule tables are not supported)")


def _parse_birth_and_survival(
    birth: str, survival: str, suffix: str, states: str | None
) -> tuple[str, bytes]:
    if states not in (None, "2"):
        raise RuleError(f"is {_GENERATIONS}")
    neighbours = _NEIGHBOURS_BY_SUFFIX[suffix.upper()]
    born, survives = _parse_half(birth, neighbours), _parse_half(survival, neighbours)
    table = bytes(
        (n & neighbours) in (survives if n & CENTRE else born).rings for n in NEIGHBOURHOODS
    )
    return f"B{born.notation}/S{survives.notation}{suffix.upper()}", table


def _parse_half(text: str, neighbours: int) -> _Half:
    terms: dict[int, str] = {}
    for digit, qualifier in re.findall(r"(\d)(\D*)", text):
        count = int(digit)
        if count > neighbours.bit_count():
            raise RuleError(
                f"has the count {count}; a cell has {neighbours.bit_count()} neighbours"
            )
        if qualifier and neighbours != _MOORE:
            raise RuleError("has Hensel letters, which don't go with the suffix H or V")
        if count in terms and (qualifier or terms[count]):
            raise RuleError(f"gives the count {count} twice, with letters")
        terms[count] = qualifier
    parsed = [_parse_term(count, terms[count]) for count in sorted(terms)]
    return _Half(
        "".join(term.notation for term in parsed),
        frozenset().union(*(term.rings for term in parsed)),
    )


def _parse_term(count: int, qualifier: str) -> _Half:
    """Parse one count with its Hensel letters, as in 2, 2ac or 2-ac."""
    if not qualifier:
        return _Half(str(count), frozenset(n for n in NEIGHBOURHOODS if n.bit_count() == count))
    allowed, given = set(hensel.letters(count)), set(qualifier.removeprefix("-"))
    if not given or not given <= allowed:
        choice = f"the letters {hensel.letters(count)}" if allowed else "no letters"
        raise RuleError(f"has {count}{qualifier}, but {count} takes {choice}")
    chosen = allowed - given if qualifier.startswith("-") else given
    if chosen == allowed:
        return _parse_term(count, "")
    plus, minus = "".join(sorted(chosen)), "-" + "".join(sorted(allowed - chosen))
    return _Half(
        f"{count}{min(plus, minus, key=len)}" if chosen else "",
        frozenset().union(*(hensel.arrangements(count, letter) for letter in chosen)),
    )


def _parse_map(digits: str) -> tuple[str, bytes]:
    if len(digits) == _HEXAGONAL_MAP_LENGTH:
        raise RuleError("is a hexagonal MAP rule, which programs read in different ways")
    if len(digits) not in _MAP_CELLS or not re.fullmatch(r"[A-Za-z0-9+/]+", digits):
        raise RuleError("is no valid MAP rule, which has 86 or 6 characters of base64")
    data = binascii.a2b_base64(digits + "==")
    bits = [byte >> shift & 1 for byte in data for shift in reversed(range(8))]
    cells = _MAP_CELLS[len(digits)]
    outcomes = dict(zip((n for n in NEIGHBOURHOODS if n & cells == n), bits, strict=True))
    canonical = binascii.b2a_base64(data, newline=False).decode().rstrip("=")
    return f"MAP{canonical}", bytes(outcomes[n & cells] for n in NEIGHBOURHOODS)


LIFE = parse_rule("B3/S23")
