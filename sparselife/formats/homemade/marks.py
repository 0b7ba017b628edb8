"""The marks that people use for dead and live cells, and choosing the two of one board."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sparselife.errors import ArgumentError, FormatError, quoted

DEAD = frozenset(".0-_·□░○◻⬜")
ALIVE = frozenset("Oo*#Xx1@█■▓●•◼⬛")
KNOWN = DEAD | ALIVE
BLANK = ""
"""An empty field or a space, which is dead where no other mark is."""

# Beside a dead mark these count as one mark: plaintext allows all three, and typists mix the two.
_ALIKE = (frozenset("Oo*"), frozenset("Xx"))
_ZERO_OR_ONE = re.compile(r"([01])(?:[.,]0*+)?(?:e[-+]?0++)?|(true)|false", re.IGNORECASE)
_ADVICE = "name the live one with --alive (alive= in Python)"


@lru_cache(maxsize=1024)
def mark_of(field: str) -> str:
    """Return the mark in a field, without quotes. `1.0`, `TRUE` and the like are 0 or 1."""
    field = field.strip().strip("\"' ")
    number = _ZERO_OR_ONE.fullmatch(field)
    return (number[1] or ("1" if number[2] else "0")) if number else field


def checked_mark(alive: str | None) -> str | None:
    """Return the mark that the user named as the live one."""
    if alive is None:
        return None
    if not isinstance(alive, str):
        raise TypeError(f"the live mark is a string such as '#', not {quoted(alive)}")
    if mark := mark_of(alive.replace("\ufe0f", "")):
        return mark
    raise ArgumentError(f"the live mark must be visible, such as '#', not {quoted(alive)}")


def are_marks(fields: set[str], alive: str | None) -> bool:
    """Say whether these could be the marks of a row. With `alive`, any one other mark is dead."""
    if alive is None:
        return fields - {BLANK} <= KNOWN
    return len(fields - {alive, BLANK}) <= 1


class Marks(NamedTuple):
    dead: str
    alive: str
    states: dict[str, str]
    """The digit 0 or 1 for every mark that may occur."""

    def complaint(self, mark: str, *, quote: bool = True) -> str:
        """Say why `mark` is no cell."""
        found = "empty" if mark == BLANK else quoted(mark) if quote else quoted(mark)[1:-1]
        cause = f"a cell is {self.dead or 'empty'} or {self.alive}, not {found}"
        return cause if self.alive in self.states or not mark else f"{cause}: {_ADVICE}"


def choose(rows: Iterable[Iterable[str]], alive: str | None) -> Marks:
    """Choose the dead and the live mark that occur in most rows. Any third mark is a mistake."""
    counts = Counter(mark for row in rows for mark in dict.fromkeys(row))
    found = [mark for mark, _ in counts.most_common() if mark != BLANK]
    if alive is None:
        dead, live = ([mark for mark in found if mark in kind] for kind in (DEAD, ALIVE))
        for kind, others, state in ((live, dead, "alive"), (dead, live, "dead")):
            if len(kind) > 1 and not others and not (BLANK in counts and {*kind} == {"X", "x"}):
                both = f"{quoted(kind[0])} and {quoted(kind[1])}"
                raise FormatError(f"both marks, {both}, usually mean {state}: {_ADVICE}")
    else:
        dead, live = [mark for mark in found if mark != alive], [alive]
        if alive not in counts and not DEAD.issuperset(dead):
            marks = " and ".join(map(quoted, dead[:2]))
            raise FormatError(f"the live mark {quoted(alive)} is not there: the board has {marks}")

    # An answer may need a mark that the board lacks, and then gets the usual partner.
    usual_dead = "0" if live in ([], ["1"]) else "O" if live == ["."] else "."
    dead_mark = dead[0] if dead else BLANK if BLANK in counts else usual_dead
    live_mark = live[0] if live else "1" if dead_mark in ("0", BLANK) else "O"
    alike = [mark for marks in _ALIKE if live_mark in marks and not alive for mark in marks]
    states = {mark: "1" for mark in (live_mark, *alike) if live} | {dead_mark: "0"}
    return Marks(dead_mark, live_mark, states)
