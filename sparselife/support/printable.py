"""Makes users' text safe to show."""

import unicodedata

# The categories are controls, surrogates and line separators. The marks turn text around.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_UNSAFE_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff")


def printable(text: str) -> str:
    """Return one line in which nothing acts on a terminal: an escape character shows as `\\x1b`."""
    return "".join(
        ascii(character)[1:-1] if _is_unsafe(character) else character
        for character in text.replace("\t", " ")
    )


def _is_unsafe(character: str) -> bool:
    return character in _UNSAFE_MARKS or unicodedata.category(character) in _UNSAFE_CATEGORIES
