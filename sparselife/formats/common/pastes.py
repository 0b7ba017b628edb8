"""Finding the pattern in what people paste: Markdown, forum posts and quoted mail."""

import re
from collections.abc import Callable
from typing import NamedTuple

# A fence may name a language, but in a chat the pattern may also start right behind it.
_LANGUAGE = r"(?![bo0-9]++\s|x[spq][0-9])[a-z][\w+-]*+[ \t]*+$"
_FENCED = re.compile(
    rf"^(?![ \t]*+[#!])[^\n]*?(?:(?:```++|~~~++)(?:[ ]?{_LANGUAGE})?|\[code\])"
    r"(.*?)(?:```++|~~~++|\[/code\]|\Z)"
    r"|\A\s*+`([^`]++)`",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[> ]*+", re.MULTILINE)


class Paste(NamedTuple):
    pattern: str
    """The pattern's text, on the lines where it was, so that errors can point at them."""
    rest: str = ""
    """What follows its code block."""
    more_blocks: bool = False
    """Whether a later code block holds a pattern too."""


def strip_markup(
    text: str, is_pattern: Callable[[str], bool], may_be_pattern: Callable[[str], bool]
) -> Paste:
    """Pick the first code block that may be a pattern, unless the text above it surely is one."""
    if text.lstrip().startswith(">"):
        text = _QUOTE_MARKS.sub("", text)
    if not ("`" in text or "~~~" in text or re.search(r"\[(?i:code)\]", text)):
        return Paste(text)
    blocks = list(_FENCED.finditer(text))
    if not blocks or is_pattern(text[: blocks[0].start()]):
        return Paste(text)
    spans = [block.span(block.lastindex or 0) for block in blocks]
    found = [(start, end) for start, end in spans if may_be_pattern(text[start:end] + "\n")]
    if not found:
        return Paste(text)
    start, end = found[0]
    pattern = "\n" * text.count("\n", 0, start) + text[start:end] + "\n"
    return Paste(pattern, text[end:], more_blocks=len(found) > 1)
