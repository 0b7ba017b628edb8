"""Text for and from people: numbers of any size, and users' own words made safe to show."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

from sparselife import limits
from sparselife.errors import ArgumentError, LimitError, quoted

_LONGEST_IN_FULL = 10**15
_DECIMAL = re.compile(r"\d+(?:_\d+)*|[1-9]\d{0,2}(?:,\d{3})+", re.ASCII)
_SCIENTIFIC = re.compile(r"(\d+)(?:\.(\d+))?e\+?(\d+)", re.ASCII | re.IGNORECASE)
_POWER = re.compile(r"(\d+)(?:\^|\*\*)(\d+)", re.ASCII)
_SIZE = re.compile(r"(\d{1,20})(?:\.(\d{1,20}))? ?([KMGT]?)(?:I?B)?", re.ASCII | re.IGNORECASE)

# The categories are controls, surrogates and line separators. The marks turn text around.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_UNSAFE_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff")

INVISIBLE = {"\xa0": " ", "\u200b": "", "\ufeff": ""}
"""What web pages leave in copied text, and what it stands for."""

# Without a handler, Beautiful Soup would print a line about an empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decoded(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    # A byte-order mark comes first. Without the encodings named here, it would guess wrongly.
    encodings = ["utf-8", "windows-1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def printable(text: str) -> str:
    """Return one line in which nothing acts on a terminal: an escape character shows as `\\x1b`."""
    return "".join(
        ascii(character)[1:-1] if _is_unsafe(character) else character
        for character in text.replace("\t", " ")
    )


def _is_unsafe(character: str) -> bool:
    return character in _UNSAFE_MARKS or unicodedata.category(character) in _UNSAFE_CATEGORIES


def brief(number: int) -> str:
    """Return 1,234,567 or 1.235e+30, also for a number that is too large for a float."""
    return f"{number:,}" if abs(number) < _LONGEST_IN_FULL else f"{Decimal(number):.3e}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(words: Sequence[str], conjunction: str) -> str:
    """Return a phrase such as "a, b or c"."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def nearest_spelling(word: str, known: Iterable[str]) -> str:
    """Return the end of a sentence that offers what a typing slip may have stood for."""
    from difflib import get_close_matches

    by_key = {name.lower(): name for name in known if name != word}
    near = get_close_matches(word.lower(), by_key, n=1, cutoff=0.8)
    return f" (did you mean {printable(by_key[near[0]])}?)" if near else ""


def power_of_two(exponent: int) -> str:
    return str(1 << exponent) if exponent <= 12 else f"2^{exponent}"


def parse_count(value: str | int) -> int:
    """Read 1000000, 1_000_000, 1,000,000, 1e6, 2**40 or 2^40, all exactly."""
    text = str(value).strip()
    try:
        if _DECIMAL.fullmatch(text):
            return limits.parse_integer(re.sub("[_,]", "", text), quoted(text))
        if match := _POWER.fullmatch(text):
            base, exponent = (limits.parse_integer(part, quoted(text)) for part in match.groups())
            return _scaled_power(1, base, exponent, text)
        if match := _SCIENTIFIC.fullmatch(text):
            decimals = (match[2] or "").rstrip("0")
            exponent = limits.parse_integer(match[3], quoted(text)) - len(decimals)
            if exponent >= 0:
                digits = limits.parse_integer(match[1] + decimals, quoted(text))
                return _scaled_power(digits, 10, exponent, text)
    except LimitError as error:
        raise ArgumentError(str(error)) from None
    if re.match(r"-\d", text):
        raise ArgumentError(f"{quoted(text)} is negative; a count is 0 or more")
    raise ArgumentError(f"{quoted(text)} is not a whole number like 1000, 1e6 or 2**40")


def _scaled_power(factor: int, base: int, exponent: int, text: str) -> int:
    if base > 1 and exponent > limits.MAX_INTEGER_BITS:
        raise limits.too_large(quoted(text))
    return limits.checked_integer(factor * base**exponent, quoted(text))


def parse_size(text: str) -> int:
    """Read a number of bytes, where K, M, G and T stand for powers of 1024."""
    if match := _SIZE.fullmatch(text.strip()):
        whole, decimals, unit = match.groups(default="")
        scale = 1024 ** ["", "K", "M", "G", "T"].index(unit.upper())
        if size := int(whole + decimals) * scale // 10 ** len(decimals):
            return int(size)
    raise ArgumentError(f"{quoted(text)} is not a size like 512M or 2G")
