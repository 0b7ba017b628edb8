"""Run-length encoding: `3o$bo!` is three live cells, a new row, a dead cell and a live one.

A file is `#` lines, a header such as `x = 3, y = 2, rule = B3/S23`, and a body that ends in `!`.
Only the body is required. `runlength` turns it into cells and back.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from string import digits

from sparselife import limits
from sparselife.cells import Bounds, Cells
from sparselife.errors import FormatError, RuleError, quoted, warn
from sparselife.formats import runlength, size_checks
from sparselife.formats.boards import own_board
from sparselife.formats.metadata import (
    COMMENT_LINE,
    Metadata,
    comment_lines,
    parse_generation,
    parse_position,
    split_tag,
)
from sparselife.formats.runlength import LETTERS, PREFIXES, STATE_BY_NAME
from sparselife.formats.text import error_at, line_at, numbered_lines, second_pattern
from sparselife.pattern_data import PatternData

HEADER_START = re.compile(r"^[ \t]*+x[ \t]*+=[ \t]*+[-+]?[0-9]", re.MULTILINE | re.IGNORECASE)

# Old programs add keys with whole numbers, such as the offsets h and v. Golly ignores them.
_OTHER_KEY = re.compile(r"[\s,]*+\b(?!rule)([a-z]++)[ \t]*+=[ \t]*+-?\d++(?=[\s,])", re.I | re.A)
_SIZES = r"x\s*+=\s*+(-?\d++)[\s,]*+y\s*+=\s*+(-?\d++)"
_HEADER = re.compile(
    rf"\s*+{_SIZES}(?:{_OTHER_KEY.pattern})*+[\s,]*+(?:rule\s*+=(?P<rule>.*+)|(?=#)|(?!.*=))",
    re.ASCII | re.IGNORECASE,
)
# These are compiled only when a file needs them.
_WORDS_AND_HEADER = rf"(?aim)^(?![ \t]*+[#!])([^\n$]*?)\b(?={_SIZES})"
_END_OF_ROW = r"[bo.A-X][0-9]*+[$!]"
_COMMENTS_AND_HEADER = (
    rf"(?am)^[ \t]*+(#.*?)(?={_SIZES}(?:[\s,]*+[Rr]ule\s*+=.*?\s)?[\s0-9bo.A-X]*+[$!])"
)
_GOLLY_REACH = 1 << 31
_END = r"(?m)^[ \t]*+#.*+|(!)"
_NO_COMMENT = r"(?m)^(?![ \t]*+#).++"
_BARE_BODY = re.compile(r"^[ \t]*+(?=[0-9bo]*+\$|[0-9]++o)[0-9bo$]++!", re.MULTILINE)
_BODY_WORD = re.compile(r"\s(?:[^\s$!]*+[$!]|[0-9b]*+o[0-9bo]*+(?!\S))")
_ITEMS = re.compile(r"\s*+(?:[\s0-9]*+[bo.ABO][\s0-9bo.ABO]*+)?")
_STATE_ITEMS = re.compile(r"[\s0-9]*+(?:(?:[bo.]|[p-y]?[A-X])[\s0-9]*+)++")
_MOST_RULE_WORDS = 30

_SPACE = " \t\n\f\v"
_WITHOUT_SPACE = str.maketrans("", "", _SPACE)
_WITHOUT_PLAIN = str.maketrans("", "", f"{digits}bo$")
_UNKNOWN = re.compile(r"[^0-9$.bo-zA-X]")
_ZERO_COUNT = re.compile(r"0(?<![0-9]0)0*+[^0-9]")

# A line has at most 70 characters and breaks no item. A count that is longer stands alone.
_LINE = re.compile(r".{0,69}[^0-9p-y]|[0-9]+[p-y]?.")


def read(text: str, metadata: Metadata) -> Cells:
    header = HEADER_START.search(text)
    above = header.start() if header else _end_of_comments(text)
    if _BARE_BODY.search(text, 0, above):
        raise second_pattern(line_at(text, above))
    _read_comments(text[:above], metadata)
    size, start = _read_header(text, above, metadata) if header else ((0, 0), above)
    text, comments = _without_comments(text, start)
    header_rule = metadata.rule_text
    _read_comments(comments, metadata)
    metadata.rule_text = header_rule or metadata.rule_text
    metadata.find_rule_in_text()

    body, is_closed = _read_body(text, start, metadata)
    corner = metadata.position or (0, 0)
    cells = runlength.decode(body, corner)
    box = Bounds(*corner, *size)
    if not metadata.position:
        metadata.box = box
    if box != cells.bounds and 0 < box.width * box.height <= limits.MAX_FLAT_CELLS:
        metadata.board = box
    if all(size) and not is_closed:
        _require_whole(body, cells, box)
    if all(size) and cells.bounds and box.union(cells.bounds) != box:
        warn(f"the cells reach beyond the header's x = {size[0]}, y = {size[1]}; all were kept")
    return cells


def _require_whole(body: str, cells: Cells, box: Bounds) -> None:
    """The format lets the closing ! be left out, but then the data must fill the header's size."""
    # Rows of dead cells may end the data. Written out, they count as they stand.
    tail = body[len(body.rstrip("0123456789$b.")) :].rstrip("0123456789$")
    empty_rows = sum(int(count or 1) for count in re.findall(r"([0-9]{0,20})\$", tail))
    bounds = cells.bounds or Bounds(box.x, box.y, 0, 1)
    is_wide_enough = bounds.right >= box.right or tail.endswith(("b", "."))
    header = f"the header's x = {box.width}, y = {box.height}"
    if bounds.bottom + empty_rows < box.bottom or not is_wide_enough:
        raise FormatError(
            f"this was cut short: it does not fill {header}, nor end in cells and a !"
        )
    if box.union(cells.bounds) != box:
        raise FormatError(f"the data goes beyond {header}: end it with a ! after its last cell")


def has_header_after_words(text: str) -> bool:
    """Say whether a header with a body stands in the middle of a line, as in a chat."""
    words = "=" in text and re.search(_WORDS_AND_HEADER, text)
    return bool(words and re.search(_END_OF_ROW, text[words.end() :]))


def read_after_words(text: str, metadata: Metadata) -> Cells:
    words = re.search(_WORDS_AND_HEADER, text)
    assert words
    _keep_prose(words[0], metadata)
    return read(text[: words.start()] + " " * len(words[0]) + text[words.end() :], metadata)


def with_line_breaks(text: str) -> str:
    """Mend a paste that has run the comments and the header together in one line."""
    comments = "=" in text and re.search(_COMMENTS_AND_HEADER, text)
    if not comments or HEADER_START.search(text):
        return text
    line, _, below = text[comments.end() :].partition("\n")
    if "!" in line and _BARE_BODY.search(below):  # The comment only quotes another pattern.
        return text
    lines = re.split(r"[ \t]*+(?=#(?:[NOCDPRr] |CXRLE ))", comments[1].rstrip())
    return text[: comments.start()] + "\n".join([*filter(None, lines), text[comments.end() :]])


def _keep_prose(line: str, metadata: Metadata) -> None:
    metadata.prose.append(line)
    metadata.unread.append(f"the text {quoted(line.strip())}")


def _end_of_comments(text: str) -> int:
    match = re.match(r"(?:\s*+#.*+)*+", text)
    return match.end() if match else 0


def _read_comments(text: str, metadata: Metadata) -> None:
    for number, line in numbered_lines(text):
        if line.startswith("#CXRLE"):
            _read_extension(line, number, metadata)
        elif line.startswith("#"):
            tag, rest = split_tag(line)
            if tag in ("P", "R") and (corner := parse_position(rest)):
                metadata.position = metadata.position or corner
            elif tag in ("R", "r"):
                metadata.rule_text = rest
            else:
                metadata.comment(tag, rest)
        else:
            _keep_prose(line, metadata)


def _read_extension(line: str, number: int, metadata: Metadata) -> None:
    """Read Golly's line `#CXRLE Pos=x,y Gen=n`. Either key may be missing, and others skipped."""
    for item in re.split(r"(?<![=\s])\s++(?=[A-Za-z])", line)[1:]:
        key, _, value = (part.strip() for part in item.partition("="))
        if key.lower() == "gen":
            metadata.generation = parse_generation(value, number)
        elif key.lower() == "pos":
            metadata.position = parse_position(value)
            if not metadata.position:
                raise FormatError(f"Pos is two integers, not {quoted(value)}", line=number)
        else:
            metadata.unread.append(f"the key {quoted(key)}")


def _read_header(text: str, start: int, metadata: Metadata) -> tuple[tuple[int, int], int]:
    """Return the width and height, and where the body starts."""
    header = _HEADER.match(text, start)
    if not header:
        raise error_at(text, start, "a header reads like `x = 3, y = 2, rule = B3/S23`")
    # A size is only a hint, and a negative one gives none.
    width, height = (0 if n[0] == "-" else limits.parse_run_length(n) for n in header.group(1, 2))
    size = width, height
    end = header.end()
    if header["rule"] is not None:
        value = re.split(r",[ \t]*+[a-z]++[ \t]*+=", header["rule"], maxsplit=1)[0]
        rule = _leading_rule(value, metadata)
        end = header.start("rule") + len(rule)
        while key := _OTHER_KEY.match(text, end):
            end = key.end()
        metadata.rule_text = rule.strip(" \t,") or metadata.rule_text
    keys = _OTHER_KEY.findall(text, header.end(2), end + 1)
    metadata.unread += [f"the key {quoted(key)}" for key in keys]
    return size, end


def _leading_rule(text: str, metadata: Metadata) -> str:
    """Return the rule that opens `text`. It may hold spaces, and the body may share its line."""
    if body := _BODY_WORD.search(text):
        text = text[: body.start()]
    words = re.findall(r"\s*+\S++", text.rstrip())[:_MOST_RULE_WORDS]
    for count in range(len(words), 0, -1):
        rule = "".join(words[:count])
        is_plain = _ITEMS.fullmatch(text, len(rule))
        if is_plain or _STATE_ITEMS.fullmatch(text, len(rule)):
            with suppress(RuleError):
                if not metadata.rule_named(rule).has_two_states or is_plain:
                    return rule
    return text


def _without_comments(text: str, start: int) -> tuple[str, str]:
    """Split off the body's `#` lines. In both halves, every line keeps its number."""
    if text.find("#", start, text.find("!", start)) < 0:
        return text, ""
    # A ! in a comment ends nothing.
    marks = re.compile(_END).finditer(text, start)
    end = next((match.start() for match in marks if match[1]), len(text))
    body = text[start:end]
    blanked = COMMENT_LINE.sub(lambda match: " " * len(match[0]), body)
    comments = "\n" * text.count("\n", 0, start) + re.sub(_NO_COMMENT, "", body)
    return text[:start] + blanked + text[end:], comments


def _read_body(text: str, start: int, metadata: Metadata) -> tuple[str, bool]:
    """Return the body, and whether it is closed by a ! that follows a whole item."""
    end = text.find("!", start)
    body = checked_body(text, start, len(text) if end < 0 else end, metadata)
    if end >= 0:
        if body.endswith("0"):  # Any other count there is harmless.
            cause = "the data ends in a count with no cells: it was cut short, or its 0 is an o"
            raise error_at(text, end, cause)
        _read_trailing_text(text[end + 1 :], metadata)
    elif body[-1:].isdigit():
        raise error_at(text, len(text.rstrip()) - 1, "the data ends in a count: it was cut short")
    return body.rstrip("0123456789"), end >= 0 and not body[-1:].isdigit()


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


def _read_trailing_text(text: str, metadata: Metadata) -> None:
    """All that follows the ! is comment, as the format says. That goes for a second pattern too."""
    if second := HEADER_START.search(text) or _BARE_BODY.search(text):
        metadata.skip("a second pattern after the closing !")
        # The lines that open with # belong to the second pattern, and could name its rule.
        text = COMMENT_LINE.split(text[: second.start()], maxsplit=1)[0]
    for _, line in numbered_lines(text):
        metadata.comments.append(split_tag(line)[1] if line.startswith("#") else line)


def write(data: PatternData) -> Iterator[str]:
    size_checks.check_rle(data.cells)
    x, y, width, height = own_board(data) or data.cells.bounds or (0, 0, 0, 0)
    if min(x, y) < -_GOLLY_REACH or max(x + width, y + height) > _GOLLY_REACH:
        warn("Golly misplaces the cells of an RLE beyond 2^31; for it, write macrocell (.mc)")
    if x or y or data.generation or data.rule.grid:
        generation = f" Gen={data.generation}" if data.generation else ""
        yield f"#CXRLE Pos={x},{y}{generation}\n"
    yield from comment_lines(data, "#N", "#C")
    yield f"x = {width}, y = {height}, rule = {data.rule}\n"
    cells, names = data.cells, "bo" if data.rule.has_two_states else runlength.NAMES
    body = runlength.encode(cells, names)
    if cells.bounds and cells.bounds[:2] != (x, y):
        body = _with_margins("".join(body), cells.bounds.x - x, cells.bounds.y - y, names[0])
    yield from _wrapped(chain(body, "!"))
    if table := data.rule.states.file_text:  # Golly reads no further than the !.
        yield f"\n{table}\n"


def _with_margins(body: str, left: int, top: int, dead: str) -> Iterator[str]:
    """Put a board's empty rows above a body, and its empty columns before each of the rows."""

    def item(count: int, tag: str) -> str:
        return f"{count}{tag}" if count > 1 else tag * count

    def indent(gap: re.Match[str]) -> str:
        return item(left + (int(gap[1] or 1) if gap[0] else 0), dead)

    yield item(top, "$") + re.sub(r"(?:^|(?<=\$))(?:([0-9]*+)[b.])?", indent, body)


def _wrapped(pieces: Iterable[str]) -> Iterator[str]:
    unfinished = ""
    for piece in pieces:
        *lines, unfinished = _LINE.findall(unfinished + piece)
        yield "\n".join([*lines, ""])
    yield unfinished + "\n"
