"""Checking the body of an RLE as people write it, and reducing it to what `runlength` reads."""

import re
from string import ascii_uppercase, digits

from sparselife.errors import FormatError, quoted
from sparselife.formats.common.decoding import error_at
from sparselife.formats.common.metadata import BOUNDARY_STATE, Metadata

_SPACE = " \t\n\f\v"
_PREFIXES = "pqrstuvwxy"  # `A` to `X` are the states 1 to 24, `pA` is 25, and so on
_LETTERS = ascii_uppercase[:24]
_ALIVE = f"o{_PREFIXES}z{_LETTERS[0::2]}"
_DEAD = f"b.{_LETTERS[1::2]}"

_WITHOUT_SPACE = str.maketrans("", "", _SPACE)
_PLAIN = str.maketrans(_ALIVE + _DEAD, "o" * len(_ALIVE) + "b" * len(_DEAD))
_WITHOUT_PLAIN = str.maketrans("", "", f"{digits}bo$")

_UNKNOWN = re.compile(rf"[^0-9${_ALIVE}{_DEAD}]")
_PREFIX = re.compile(r"[p-y](?=[A-X])")
_ZERO_COUNT = re.compile(r"0(?<![0-9]0)0*+[^0-9]")


def plain_body(text: str, start: int, end: int, metadata: Metadata) -> str:
    """Return text[start:end] in counts, `b`, `o` and `$`. Its comments must be blanked already."""
    body = text[start:end].translate(_WITHOUT_SPACE)

    def fault(index: int, cause: str) -> FormatError:
        return error_at(text, _offset(text, start, index), cause)

    if zero := _ZERO_COUNT.search(body):
        raise fault(zero.start(), "a count is 1 or more, not 0")
    others = set(body.translate(_WITHOUT_PLAIN))
    if not others:
        return body

    states = metadata.stated_rule().states
    if states == 2 and others in ({"O"}, {"B", "O"}) and not ("o" in body or "b" in body):
        return body.lower()
    if unknown := _UNKNOWN.search(body):
        raise fault(unknown.start(), f"unknown letter {quoted(unknown[0])}: cells are b and o")
    for name in _state_names(others):
        if _state(name) >= states and (found := _find_state(name, body)):
            raise fault(found.start(), f"the rule has no state {_state(name)} ({quoted(name)})")
    metadata.has_boundary_cells = bool(_find_state(_LETTERS[BOUNDARY_STATE - 1], body))
    # 24 is even, so the second letter alone says whether a state is odd.
    return (body if others.isdisjoint(_PREFIXES) else _PREFIX.sub("", body)).translate(_PLAIN)


def _state_names(characters: set[str]) -> list[str]:
    """List the states that these characters could spell."""
    prefixes = ["", *sorted(characters.intersection(_PREFIXES))]
    return [prefix + letter for prefix in prefixes for letter in _LETTERS if letter in characters]


def _state(name: str) -> int:
    above = _PREFIXES.index(name[0]) + 1 if len(name) > 1 else 0
    return above * len(_LETTERS) + _LETTERS.index(name[-1]) + 1


def _find_state(name: str, body: str) -> re.Match[str] | None:
    return re.search(name if len(name) > 1 else f"{name}(?<![p-y]{name})", body)


def _offset(text: str, start: int, index: int) -> int:
    """Find where a character of the body stood before the spaces were taken out."""
    for word in re.compile(f"[^{_SPACE}]+").finditer(text, start):
        if index < len(word[0]):
            break
        index -= len(word[0])
    return word.start() + index
