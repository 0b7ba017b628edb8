"""Reading a rule in any of its spellings, and giving it one canonical spelling."""

import binascii
import re
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

from sparselife.cells import Cell
from sparselife.errors import RuleError, quoted
from sparselife.rules import hensel
from sparselife.rules.diagram import HEXAGONAL, MOORE, VON_NEUMANN
from sparselife.rules.families import HISTORY, SUPER, Generations
from sparselife.rules.grid import Grid, parse_grid
from sparselife.rules.rule import (
    CENTRE,
    LIFE,
    MOST_STATES,
    NEIGHBOURHOODS,
    WEIGHTS,
    NameWithRule,
    Rule,
    States,
)
from sparselife.support.text import nearest_spelling

NAMES = {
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
    "briansbrain": "/2/3",
    "starwars": "345/2/4",
}

_ALL_NEIGHBOURS = 511 - CENTRE
_NEIGHBOURS_BY_SUFFIX = {"": MOORE, "H": HEXAGONAL, "V": VON_NEUMANN}
_NEIGHBOURS_BY_MAP_LENGTH = {86: MOORE, 6: VON_NEUMANN}
_HEXAGONAL_MAP_LENGTH = 22

_LONGEST_RULE = 1000  # far more than any valid rule and grid need
_HALF = r"(?:\d[acei-knqrtwyz\d-]*+)?"
_B, _S = rf"(?P<birth>{_HALF})", rf"(?P<survival>{_HALF})"
_SPELLINGS = [
    re.compile(rf"{halves}(?P<suffix>[hv]?)", re.ASCII)
    for halves in (
        rf"b{_B}(?:[/_]?s|[/_]|(?=[hv]?$)){_S}",
        rf"s{_S}(?:[/_]?b|[/_]|(?=[hv]?$)){_B}",
        rf"{_S}[/_]b?{_B}",
        rf"{_B}[/_]s{_S}",
    )
]
_MARKS = r"(?i)(?P<rule>.+)(?P<family>history|super)"
_GENERATIONS = (
    r"(?ai)g(?P<count>\d{1,9})(?P<rule>b.*s.*)(?P<suffix>)",
    r"(?ai)(?P<rule>(?:map|[bs]{0,2}[\d/_]).*)[/_][cg]?(?P<count>\d{1,9})(?P<suffix>[hv]?)",
)
_PATH = r"(?is)(.+\.(?:rule|table|tree))(:[^:]*)?"
_ONLY_IN_GOLLY = "jvn29", "nobili32", "hutton32"
_NOT_RUN = {
    r".+investigator": "an Investigator rule",
    r"r\d+,[a-z]\d+,.*|\d+,\d+,\d+,\d+,\d+|r\d+b\d+t.*": "a Larger than Life rule",
    r"b[\domp-]*+/?s[\domp-]*+h": "an isotropic hexagonal rule",
    r"(?:w|rule)\d+": "a one-dimensional rule",
    r"m(?:s,d)?\d+(?:[,;]\d+){15}": "a Margolus rule",
    r"[bs\d/][\dxyzbsgc/]*l[eviob]?": "a triangular rule",
}


class UnknownRuleError(RuleError):
    """The name is like no notation that we know, and no rule file has it."""


class _Table(NamedTuple):
    """A rule without its states and its grid."""

    notation: str
    table: bytes
    neighbours: tuple[Cell, ...]


class _Half(NamedTuple):
    """Birth or survival: its canonical spelling, and the neighbours with which it holds."""

    notation: str
    rings: frozenset[int]


def parse_rule(
    text: str | PathLike[str],
    *,
    grid: Grid | None = None,
    carried: str = "",
    beside: Path | None = None,
) -> Rule:
    """Return the rule that `text` spells or names, or that is in the rule file at that path.

    With `grid`, the text must not have its own. A name is first sought in `carried`, the text of a
    rule file that came with the pattern, and then `beside` it, in the folder of its file.
    """
    if isinstance(text, NameWithRule):
        return text.rule.on(_only_grid(text, grid))
    if not isinstance(text, str):
        if not isinstance(text, PathLike):
            raise TypeError(f"a rule must be a string such as 'B3/S23', not {quoted(text)}")
        text = fspath(text)
    if len(text) <= _LONGEST_RULE and "." in text and (path := re.fullmatch(_PATH, text.strip())):
        from sparselife.rules import files

        return files.load(Path(path[1]), _only_grid(path[2] or "", grid))
    return rule_named(text, grid=grid, carried=carried, beside=beside)


def _only_grid(text: str, grid: Grid | None) -> Grid | None:
    own = parse_grid("".join(text.split()).partition(":")[2])
    if own and grid:
        raise RuleError(f"rule {quoted(text)} has a grid, but a board brings its own: leave it out")
    return own or grid


def rule_named(
    text: str, *, grid: Grid | None = None, carried: str = "", beside: Path | None = None
) -> Rule:
    """Do what `parse_rule` does, but open no path, since a pattern file may come from anyone."""
    if len(text) > _LONGEST_RULE:
        raise RuleError(f"rule {quoted(text)} is too long to be one")
    name, grid = "".join(text.split()).partition(":")[0], _only_grid(text, grid)
    if carried:
        from sparselife.rules import files

        if files.name_in(carried).lower() == name.lower():
            return files.rule_in(carried, "the pattern's own rule table", grid)
    try:
        (notation, table, neighbours), states = _built_in(name)
    except RuleError as error:
        return _from_file(name, grid, beside, error)
    return Rule(notation, table, grid, states, neighbours)


def _from_file(name: str, grid: Grid | None, beside: Path | None, refusal: RuleError) -> Rule:
    """Seek a name that is no notation among the rule files, or say why it was no notation."""
    from sparselife.rules import files

    if _plain(name) == "wireworld":
        return files.rule_in(files.WIREWORLD, "WireWorld", grid)
    folders = files.folders(beside)
    if path := files.find(name, folders):
        return files.load(path, grid)
    if not isinstance(refusal, UnknownRuleError):
        raise RuleError(f"rule {quoted(name)} {refusal}") from None
    known = [*NAMES, "WireWorld", "LifeHistory", "LifeSuper", *files.names(folders)]
    hint = nearest_spelling(name, known)
    cause = f"is unknown{hint}: write it like B3/S23. If it is a rule table, its .rule file is"
    if _plain(name) in _ONLY_IN_GOLLY:
        cause = "is built into Golly, which has no file for it. A table of it would do, but one is"
    sought = f"in {', '.join(map(str, folders))}" if folders else "to be found"
    raise UnknownRuleError(
        f"rule {quoted(name)} {cause} not {sought}; put that beside the pattern or in a folder of "
        "SPARSELIFE_RULES, or give its path as the rule"
    ) from None


@lru_cache(maxsize=256)
def _built_in(name: str) -> tuple[_Table, States]:
    """Parse a name or a notation. An error's text is what is wrong with it, such as "has B0"."""
    name = NAMES.get(_plain(name), name)
    try:
        return _parse_table(name), States()
    except RuleError:
        if not (split := _split_off_states(name)):
            raise
    beneath, states = split
    if beneath.table[0] and states.count > 2:
        raise RuleError("can't be run: B0 goes with two states only")
    return beneath, states


def _split_off_states(name: str) -> tuple[_Table, States] | None:
    """Return the rule beneath and the states, if the name is of a family that adds some."""
    if marked := re.fullmatch(_MARKS, name):
        beneath, states = _built_in(re.sub("(?i)^life(?=[hv]$)", LIFE.notation, marked["rule"]))
        if states.count > 2:
            raise RuleError(f"adds {marked['family']} to a rule that has more than two states")
        return beneath, HISTORY if marked["family"].lower() == "history" else SUPER
    if aged := re.fullmatch(_GENERATIONS[0], name) or re.fullmatch(_GENERATIONS[1], name):
        if not 2 <= (count := int(aged["count"])) <= MOST_STATES:
            raise RuleError(f"has {count} states, and a Generations rule has 2 to {MOST_STATES}")
        states = Generations(count) if count > 2 else States()
        return _parse_table(aged["rule"] + aged["suffix"]), states
    return None


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _parse_table(name: str) -> _Table:
    if name[:3].upper() == "MAP":
        return _parse_map(name[3:].rstrip("="))
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(name.lower()):
            return _parse_birth_and_survival(**match.groupdict())
    for spelled, family in _NOT_RUN.items():
        if re.fullmatch(spelled, name.lower()):
            raise RuleError(f"is {family}, which is not supported")
    raise UnknownRuleError("is unknown")


def _parse_birth_and_survival(birth: str, survival: str, suffix: str) -> _Table:
    neighbours = _NEIGHBOURS_BY_SUFFIX[suffix.upper()]
    ring = sum(map(WEIGHTS.__getitem__, neighbours))
    born, survives = _parse_half(birth, ring), _parse_half(survival, ring)
    table = bytes((n & ring) in (survives if n & CENTRE else born).rings for n in NEIGHBOURHOODS)
    return _Table(f"B{born.notation}/S{survives.notation}{suffix.upper()}", table, neighbours)


def _parse_half(text: str, neighbours: int) -> _Half:
    terms: dict[int, str] = {}
    for digit, qualifier in re.findall(r"(\d)(\D*)", text):
        count = int(digit)
        if count > neighbours.bit_count():
            raise RuleError(
                f"has the count {count}; a cell has {neighbours.bit_count()} neighbours"
            )
        if qualifier and neighbours != _ALL_NEIGHBOURS:
            raise RuleError("has Hensel letters, which don't go with the suffix H or V")
        if count in terms and (qualifier or terms[count]):
            raise RuleError(f"gives the count {count} twice, with letters")
        terms[count] = qualifier
    parsed = [_parse_term(count, terms[count]) for count in sorted(terms)]
    return _Half(
        "".join(term.notation for term in parsed),
        frozenset().union(*(term.rings for term in parsed)),
    )


@lru_cache(maxsize=1024)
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


def _parse_map(digits: str) -> _Table:
    if len(digits) == _HEXAGONAL_MAP_LENGTH:
        raise RuleError("is a hexagonal MAP rule, which programs read in different ways")
    neighbours = _NEIGHBOURS_BY_MAP_LENGTH.get(len(digits))
    if not (neighbours and re.fullmatch(r"[A-Za-z0-9+/]+", digits)):
        raise RuleError("is no valid MAP rule, which has 86 or 6 characters of base64")
    data = binascii.a2b_base64(digits + "==")
    bits = [byte >> shift & 1 for byte in data for shift in reversed(range(8))]
    cells = CENTRE + sum(map(WEIGHTS.__getitem__, neighbours))
    outcomes = dict(zip((n for n in NEIGHBOURHOODS if n & cells == n), bits, strict=True))
    canonical = binascii.b2a_base64(data, newline=False).decode().rstrip("=")
    return _Table(f"MAP{canonical}", bytes(outcomes[n & cells] for n in NEIGHBOURHOODS), neighbours)
