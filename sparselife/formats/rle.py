"""Run-length encoding: `3o$bo!` is three live cells, a new row, a dead cell and a live one.

A file is `#` lines, a header such as `x = 3, y = 2, rule = B3/S23`, and a body that ends in `!`.
Only the body is required. `runlength` turns it into cells and back.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells
from sparselife.cells.layered import LayeredCells, occupied_cells
from sparselife.errors import FormatError, RuleError, quoted, warn
from sparselife.formats import runlength, size_checks
from sparselife.formats.metadata import (
    COMMENT_LINE,
    Metadata,
    comment_lines,
    parse_generation,
    parse_position,
    parse_stated_rule,
    split_tag,
)
from sparselife.formats.rle_body import checked_body
from sparselife.formats.runlength import states
from sparselife.formats.text import error_at, numbered_lines
from sparselife.pattern_data import PatternData
from sparselife.rules import Grid
from sparselife.rules.states import MultiStateRule

HEADER_START = re.compile(r"^[ \t]*+x[ \t]*+=[ \t]*+[-+]?[0-9]", re.MULTILINE | re.IGNORECASE)

# Old programs add keys with whole numbers, such as the offsets h and v. Golly ignores them.
_OTHER_KEY = re.compile(r"[\s,]*+\b(?!rule)([a-z]++)[ \t]*+=[ \t]*+-?\d++(?=[\s,])", re.I | re.A)
_SIZES = r"x\s*+=\s*+(-?\d++)[\s,]*+y\s*+=\s*+(-?\d++)"
_HEADER = re.compile(
    rf"\s*+{_SIZES}(?:{_OTHER_KEY.pattern})*+[\s,]*+(?:rule\s*+=(?P<rule>.*+)|(?=#)|(?!.*=))",
    re.ASCII | re.IGNORECASE,
)
_WORDS_AND_HEADER = re.compile(
    rf"^(?![ \t]*+[#!])([^\n$]*?)\b(?={_SIZES})", re.MULTILINE | re.ASCII | re.IGNORECASE
)
_END_OF_ROW = re.compile(r"[bo.A-X][0-9]*+[$!]")
_GOLLY_REACH = 1 << 31
_END = re.compile(r"^[ \t]*+#.*+|(!)", re.MULTILINE)
_NO_COMMENT = re.compile(r"^(?![ \t]*+#).++", re.MULTILINE)
_BARE_BODY = re.compile(r"^[ \t]*+(?=[0-9bo]*+\$)[0-9bo$]++!", re.MULTILINE)
_BODY_WORD = re.compile(r"\s(?:[^\s$!]*+[$!]|[0-9b]*+o[0-9bo]*+(?!\S))")
_ITEMS = re.compile(r"\s*+(?:[\s0-9]*+[bo.ABO][\s0-9bo.ABO]*+)?")
_STATE_ITEMS = re.compile(r"[\s0-9]*+(?:(?:[bo.]|[p-y]?[A-X])[\s0-9]*+)++")
_MOST_RULE_WORDS = 30

# A line has at most 70 characters and breaks no item. A count that is longer stands alone.
_LINE = re.compile(r".{0,69}[^0-9p-y]|[0-9]+[p-y]?.")


def read(text: str, metadata: Metadata) -> Cells:
    header = HEADER_START.search(text)
    above = header.start() if header else _end_of_comments(text)
    if _BARE_BODY.search(text, 0, above):
        warn("there is more than one pattern; the one above the header was skipped")
    position = _read_comments(text[:above], metadata)
    size, start = _read_header(text, above, metadata) if header else ((0, 0), above)
    text, comments = _without_comments(text, start)
    header_rule = metadata.rule_text
    position_below = _read_comments(comments, metadata)
    metadata.rule_text = header_rule or metadata.rule_text

    body = _read_body(text, start, metadata)
    rule = metadata.stated_rule().rule
    corner = position or position_below or _default_corner(size, rule.grid)
    if isinstance(rule, MultiStateRule):
        cells: Cells = states.decode(body, corner, rule.states)
    else:
        cells = runlength.decode(body, corner)
    if not (position or position_below) and metadata.override:
        metadata.box = Bounds(*corner, *size) if all(size) else cells.bounds
    if all(size) and cells.bounds and _outgrows(cells.bounds, Bounds(*corner, *size)):
        warn(f"the cells reach beyond the header's x = {size[0]}, y = {size[1]}; all were kept")
    return cells


def has_header_after_words(text: str) -> bool:
    """Say whether a header with a body stands in the middle of a line, as in a chat."""
    words = "=" in text and _WORDS_AND_HEADER.search(text)
    return bool(words and _END_OF_ROW.search(text, words.end()))


def read_after_words(text: str, metadata: Metadata) -> Cells:
    return read(_WORDS_AND_HEADER.sub(lambda words: " " * len(words[0]), text, count=1), metadata)


def _end_of_comments(text: str) -> int:
    match = re.match(r"(?:\s*+#.*+)*+", text)
    return match.end() if match else 0


def _read_comments(text: str, metadata: Metadata) -> Cell | None:
    """Take in the `#` lines, and return the position if one gives it."""
    position = None
    for number, line in numbered_lines(text):
        if line.startswith("#CXRLE"):
            position = _read_extension(line, number, metadata) or position
        elif line.startswith("#"):
            tag, rest = split_tag(line)
            if tag in ("P", "R") and (corner := parse_position(rest)):
                position = position or corner
            elif tag in ("R", "r"):
                metadata.rule_text = rest
            else:
                metadata.comment(tag, rest)
        else:
            metadata.skipped.append(line)
    return position


def _read_extension(line: str, number: int, metadata: Metadata) -> Cell | None:
    """Read Golly's line `#CXRLE Pos=x,y Gen=n`, in which either key may be missing."""
    _, *parts = re.split(r"(pos|gen)\s*+=", line, flags=re.ASCII | re.IGNORECASE)
    values = dict(zip(map(str.lower, parts[0::2]), parts[1::2], strict=True))
    if "gen" in values:
        metadata.generation = parse_generation(values["gen"], number)
    if "pos" not in values:
        return None
    if position := parse_position(values["pos"]):
        return position
    raise FormatError(f"Pos is two integers, not {quoted(values['pos'].strip())}", line=number)


def _read_header(text: str, start: int, metadata: Metadata) -> tuple[tuple[int, int], int]:
    """Return the width and height, and where the body starts."""
    header = _HEADER.match(text, start)
    if not header:
        raise error_at(text, start, "a header reads like `x = 3, y = 2, rule = B3/S23`")
    # A size is only a hint, and a negative one gives none.
    width, height = (0 if n[0] == "-" else limits.parse_run_length(n) for n in header.group(1, 2))
    size = width, height
    if header["rule"] is None:
        return size, header.end()
    rule = _leading_rule(re.split(r",[ \t]*+[a-z]++[ \t]*+=", header["rule"], maxsplit=1)[0])
    end = header.start("rule") + len(rule)
    while key := _OTHER_KEY.match(text, end):
        end = key.end()
    metadata.rule_text = rule.strip(" \t,") or metadata.rule_text
    return size, end


def _leading_rule(text: str) -> str:
    """Return the rule that opens `text`. It may hold spaces, and the body may share its line."""
    if body := _BODY_WORD.search(text):
        text = text[: body.start()]
    words = re.findall(r"\s*+\S++", text.rstrip())[:_MOST_RULE_WORDS]
    for count in range(len(words), 0, -1):
        rule = "".join(words[:count])
        is_plain = _ITEMS.fullmatch(text, len(rule))
        if is_plain or _STATE_ITEMS.fullmatch(text, len(rule)):
            with suppress(RuleError):
                if parse_stated_rule(rule).states > 2 or is_plain:
                    return rule
    return text


def _without_comments(text: str, start: int) -> tuple[str, str]:
    """Split off the body's `#` lines. In both halves, every line keeps its number."""
    if text.find("#", start, text.find("!", start)) < 0:
        return text, ""
    # A ! in a comment ends nothing.
    end = next((match.start() for match in _END.finditer(text, start) if match[1]), len(text))
    body = text[start:end]
    blanked = COMMENT_LINE.sub(lambda match: " " * len(match[0]), body)
    comments = "\n" * text.count("\n", 0, start) + _NO_COMMENT.sub("", body)
    return text[:start] + blanked + text[end:], comments


def _read_body(text: str, start: int, metadata: Metadata) -> str:
    end = text.find("!", start)
    body = checked_body(text, start, len(text) if end < 0 else end, metadata)
    if end >= 0:
        if body.endswith("0"):  # any other count there is harmless
            warn(
                "the data ends in a count with no cells; if its 0 should be an o, some are missing"
            )
        _read_trailing_text(text[end + 1 :], metadata)
    elif body[-1:].isdigit():
        raise error_at(text, len(text.rstrip()) - 1, "the data ends in a count: it was cut short")
    else:
        warn("the pattern has no closing !, so it may have been cut short")
    return body.rstrip("0123456789")


def _read_trailing_text(text: str, metadata: Metadata) -> None:
    if second := HEADER_START.search(text) or _BARE_BODY.search(text):
        warn("there is more than one pattern; only the first was read")
        text = text[: second.start()]
    for _, line in numbered_lines(text):
        metadata.comments.append(split_tag(line)[1] if line.startswith("#") else line)


def _default_corner(size: tuple[int, int], grid: Grid | None) -> Cell:
    """Place a pattern as Golly does: centred on a grid if it fits, and otherwise in the corner."""
    if not grid:
        return 0, 0
    width, height = size
    if 0 < width <= (grid.x.size or width) and 0 < height <= (grid.y.size or height):
        return -(width // 2), -(height // 2)
    return grid.x.start, grid.y.start


def _outgrows(cells: Bounds, box: Bounds) -> bool:
    return cells.x + cells.width > box.x + box.width or cells.y + cells.height > box.y + box.height


def write(data: PatternData) -> Iterator[str]:
    size_checks.check_rle(occupied_cells(data.cells))
    x, y, width, height = data.cells.bounds or (0, 0, 0, 0)
    if min(x, y) < -_GOLLY_REACH or max(x + width, y + height) > _GOLLY_REACH:
        warn("Golly misplaces the cells of an RLE beyond 2^31; for it, write macrocell (.mc)")
    if x or y or data.generation or data.rule.grid:
        generation = f" Gen={data.generation}" if data.generation else ""
        yield f"#CXRLE Pos={x},{y}{generation}\n"
    yield from comment_lines(data, "#N", "#C")
    yield f"x = {width}, y = {height}, rule = {data.rule}\n"
    cells = data.cells
    body = states.encode(cells) if isinstance(cells, LayeredCells) else runlength.encode(cells)
    yield from _wrapped(chain(body, "!"))


def _wrapped(pieces: Iterable[str]) -> Iterator[str]:
    unfinished = ""
    for piece in pieces:
        *lines, unfinished = _LINE.findall(unfinished + piece)
        yield "\n".join([*lines, ""])
    yield unfinished + "\n"
