"""Checking the body of an RLE as people write it, and reducing it to what `runlength` reads."""

import re
from string import digits

from sparselife.errors import FormatError, quoted
from sparselife.formats.metadata import Metadata
from sparselife.formats.runlength import LETTERS, PREFIXES, STATE_BY_NAME
from sparselife.formats.text import error_at

_SPACE = " \t\n\f\v"

_WITHOUT_SPACE = str.maketrans("", "", _SPACE)
_WITHOUT_PLAIN = str.maketrans("", "", f"{digits}bo$")

_UNKNOWN = re.compile(r"[^0-9$.bo-zA-X]")
_ZERO_COUNT = re.compile(r"0(?<![0-9]0)0*+[^0-9]")


def checked_body(text: str, start: int, end: int, metadata: Metadata) -> str:
    """Return text[start:end] in counts, `b`, `o`, `$` and the names of states.

    Its comments must be blanked already.
    """
    body = text[start:end].translate(_WITHOUT_SPACE)

    def fault(index: int, cause: str) -> FormatError:
        return error_at(text, _offset(text, start, index), cause)

    if zero := _ZERO_COUNT.search(body):
        raise fault(zero.start(), "a count is 1 or more, not 0")
    others = set(body.translate(_WITHOUT_PLAIN))
    if not others:
        return body

    states = metadata.state_count()
    if states == 2 and others in ({"O"}, {"B", "O"}) and not ("o" in body or "b" in body):
        return body.lower()
    if unknown := _UNKNOWN.search(body):
        raise fault(unknown.start(), f"unknown letter {quoted(unknown[0])}: cells are b and o")
    for name in _state_names(others):
        if (state := STATE_BY_NAME[name]) >= states and (found := _find_state(name, body)):
            raise fault(found.start(), f"the rule has no state {state} ({quoted(name)})")
    return body


def _state_names(characters: set[str]) -> list[str]:
    """List the states that these characters could spell."""
    prefixes = ["", *sorted(characters.intersection(PREFIXES))]
    return [prefix + letter for prefix in prefixes for letter in LETTERS if letter in characters]


def _find_state(name: str, body: str) -> re.Match[str] | None:
    return re.search(name if len(name) > 1 else f"{name}(?<![p-y]{name})", body)


def _offset(text: str, start: int, index: int) -> int:
    """Find where a character of the body stood before the spaces were taken out."""
    for word in re.compile(f"[^{_SPACE}]+").finditer(text, start):
        if index < len(word[0]):
            break
        index -= len(word[0])
    return word.start() + index
