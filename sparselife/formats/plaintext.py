"""The Life community's three plain formats, which spell every cell out.

Plaintext (.cells) is `!` comments, then a picture in which `.` is dead and `O` alive. In David
Bell's dblife variant, a number repeats the mark after it. Life 1.05 is such pictures in `.` and
`*`, each under a line `#P x y` that gives its corner. Life 1.06 is one live cell a line, as `x y`.

The regular expressions are left for `re` to compile on first use, so that other files don't pay.
"""

import re
from collections.abc import Iterator

from sparselife import limits
from sparselife.cells import Bounds, Cell, Cells, ListedCells
from sparselife.errors import FormatError, quoted, warn
from sparselife.formats import boards, runlength, size_checks
from sparselife.formats.metadata import (
    COMMENT_LINE,
    GENERATION,
    Metadata,
    comment_lines,
    parse_position,
    split_tag,
    stated_lines,
)
from sparselife.formats.text import (
    error_at,
    line_at,
    numbered_lines,
    second_pattern,
    text_between_rows,
)
from sparselife.pattern_data import PatternData
from sparselife.rules import LIFE

_WIDEST_ROW_FOR_GOLLY = 20_000
_MARKS = "Oo*."
_TO_BODY = str.maketrans(f"{_MARKS}\n", "ooob$", " \t")
_FROM_BODY = str.maketrans("ob$", "O.\n")

# A row that is drawn with # is no comment. A line such as `3k6h@!` moves dblife's cursor.
_COMMENT = r"(?m)^[ \t]*+(?:(!.*+|#(?![#. ]*+$).*+|#(?=[ ]*+$))|[0-9hjkl]*+@![ \t]*+)\n"
_ROW = rf"[ \t]*+[{_MARKS}]*+[ \t]*+"
_SPACED_ROW = rf"[ \t]*+(?:[{_MARKS}] )*+[{_MARKS}]?[ \t]*+"
_COUNTED_ROW = rf"[ \t]*+(?:[{_MARKS}]++|[1-9][0-9]*+[{_MARKS}])*+[ \t]*+"
_ROW_WITH_COUNT = rf"(?m)^(?=.*[0-9][{_MARKS}])(?!.*(?<![0-9])0){_COUNTED_ROW}$"
_ROW_START = rf"(?m)^[ \t]*+[0-9{_MARKS}]"

_INTEGER = rf"[-+]?[0-9]{{1,{limits.MAX_INTEGER_DIGITS}}}+"
_LINES_OF_PAIRS = rf"(?:[ \t]*+(?:{_INTEGER}[ \t]++{_INTEGER}[ \t]*+)?\n)*+"


def matches(text: str) -> bool:
    """Say whether this is plainly plaintext. A doubtful picture is left to the reader of tables."""
    has_comment = text.lstrip().startswith("!")
    rows = re.sub(_COMMENT, "\n", text)
    if has_comment and (rows.isspace() or ("." in rows and re.search(_ROW_WITH_COUNT, rows))):
        return True
    marks = [mark for mark in _MARKS if mark in rows]
    if not marks or _first_fault(rows, counted=has_comment):
        return False
    if "." not in marks:  # Spaces may then be the dead cells.
        return has_comment and len(marks) == 1 and not re.search("[Oo*] +[Oo*]", rows)
    if marks == ["."] and re.search(r"(?m)^[ \t]*+#[ \t]*+$", text):
        return False
    return not _may_be_two_boards(re.sub(_COMMENT, "", text), has_comment)


def _may_be_two_boards(picture: str, has_comment: bool) -> bool:
    """An empty line is an empty row, unless it parts rows that spell out all their dead cells."""
    rows = [row.strip() for row in picture.strip().split("\n")]
    drawn = set(rows) - {""}
    if "" not in rows or len(set(map(len, drawn))) > 1:
        return False
    if has_comment:  # The file is then meant as plaintext, so it takes more to doubt it.
        return any(not row.strip(". ") for row in drawn)
    return any(row.endswith(".") for row in drawn)


def read(text: str, metadata: Metadata) -> Cells:
    _read_comments(text, metadata)
    if fault := _first_fault(re.sub(_COMMENT, "\n", text), counted=text.lstrip().startswith("!")):
        raise fault
    picture = re.sub(_COMMENT, "", text.lstrip())
    body = picture.translate(_TO_BODY)
    cells = runlength.decode(body)
    size_checks.check_picture(cells)
    rows = body.rstrip("$").split("$")
    x, y, width, height = cells.bounds or (0, 0, 0, 0)
    metadata.box = Bounds(0, 0, max(x + width, *map(len, rows)), max(y + height, len(rows)))
    metadata.board = metadata.box.shifted(*metadata.position or (0, 0)) if any(rows) else None
    separator = " " if re.search(f"[{_MARKS}] [{_MARKS}]", picture) else ""
    metadata.marks = separator, ".", max(_MARKS[:-1], key=picture.count)
    return cells


def _read_comments(text: str, metadata: Metadata) -> None:
    row_start = re.compile(_ROW_START)
    first_row = row_start.search(text)
    for comment in re.finditer(_COMMENT, text):
        if not (line := comment[1]):
            continue
        is_below_a_row = first_row and first_row.start() < comment.start()
        if is_below_a_row and row_start.search(text, comment.end()):
            raise text_between_rows(line, line_at(text, comment.start()))
        if line.startswith("! "):  # Our writer opens the user's own text like this.
            metadata.comments.append(line.removeprefix("! "))
        else:
            metadata.plain_comment(line)


def _first_fault(text: str, counted: bool) -> FormatError | None:
    """Spaces may indent all rows alike or stand between all marks, but never for dead cells."""
    ends = []
    for row in (_COUNTED_ROW if counted else _ROW, _SPACED_ROW):
        valid = re.match(rf"(?:{row}\n)*+{row}", text)
        ends.append(valid.end() if valid else 0)
        if ends[-1] == len(text):
            return _uneven_indent(text)
    fault = max(ends) - (text[max(ends)] in _MARKS)
    return error_at(text, fault, f"a picture is drawn with . and O, not {quoted(text[fault])}")


def _uneven_indent(text: str) -> FormatError | None:
    first = None
    indents = re.finditer(r"(?m)^[ \t]*+(?=[^\n])", text) if " " in text or "\t" in text else ()
    for indent in indents:
        first = indent[0] if first is None else first
        if indent[0] != first:
            cause = "this row is not indented like the first; draw dead cells with ."
            return error_at(text, indent.start(), cause)
    return None


def write(data: PatternData) -> Iterator[str]:
    size_checks.check_picture(data.cells)
    if data.cells.bounds and data.cells.bounds.width > _WIDEST_ROW_FOR_GOLLY:
        warn(
            f"Golly misreads rows of over {_WIDEST_ROW_FOR_GOLLY:,} cells; for it, write rle or mc"
        )
    window = boards.window_of(data)
    if window and window == boards.own_board(data):
        board = boards.from_cells(data.cells, window, boards.PLAINTEXT)
        yield from boards.write_with_facts(board, data)
        return
    yield from comment_lines(data, "!Name:", "!")
    yield from stated_lines(data, "!")
    for piece in runlength.encode(data.cells, spelled_out=True):
        # An empty row gets a dot. Replacements can't overlap, so each pass mends every other one.
        yield piece.replace("$$", "$b$").replace("$$", "$b$").translate(_FROM_BODY)
    yield "\n" if data.cells else ".\n"


def read_life105(text: str, metadata: Metadata) -> Cells:
    _require_one_signature(text)
    blocks: list[tuple[Cell, list[str]]] = [((0, 0), [])]
    for number, line in numbered_lines(text):
        if line[0] != "#":
            if fault := re.search(f"[^{_MARKS}]", row := line.rstrip()):
                cause = f"a picture is drawn with . and *, not {quoted(fault[0])}"
                raise FormatError(cause, line=number)
            blocks[-1][1].append(row)
        elif split_tag(line)[0] == "P":
            blocks.append((_corner(split_tag(line)[1], number), []))
        else:
            _read_tagged_line(line, metadata)
    bodies = [("\n".join(rows).translate(_TO_BODY), corner) for corner, rows in blocks]
    return runlength.decode_blocks(bodies)


def _corner(text: str, number: int) -> Cell:
    if corner := parse_position(text) if text.strip() else (0, 0):
        return corner
    raise FormatError(f"#P takes two integers, not {quoted(text.strip())}", line=number)


def _require_one_signature(text: str) -> None:
    signatures = list(re.finditer(r"(?im)^[ \t]*+#Life[ \t]*+1\.0[56]", text))
    if len(signatures) > 1:
        raise second_pattern(line_at(text, signatures[1].start()))


def _read_tagged_line(line: str, metadata: Metadata) -> None:
    """Take in a `#` line of Life 1.05 or 1.06."""
    tag, rest = split_tag(line)
    if tag == "R":
        metadata.rule_text = rest
    elif tag == "N" and not rest.strip():  # "normal rules"
        metadata.rule_text = str(LIFE)
    elif rest.lower().startswith("generation") and metadata.take_fact(rest):
        return
    elif not line.lower().startswith("#life"):
        metadata.comment(tag, rest)


def read_life106(text: str, metadata: Metadata) -> Cells:
    end_of_comments = text.find("\n", text.rfind("#"))
    _require_one_signature(text[: end_of_comments + 1])
    cell_line = re.compile(r"(?m)^[ \t]*+[-+0-9]")
    first_cell = cell_line.search(text)
    for comment in COMMENT_LINE.finditer(text, 0, end_of_comments):
        tag = split_tag(line := comment[1])[0]
        if tag == "P":
            raise FormatError("#P belongs to Life 1.05, but this file says that it is Life 1.06")
        is_below_a_cell = first_cell and first_cell.start() < comment.start()
        is_a_heading = tag in ("N", "R") or GENERATION.search(line)
        if is_below_a_cell and is_a_heading and cell_line.search(text, comment.end()):
            raise second_pattern(line_at(text, comment.start()))
        _read_tagged_line(line, metadata)
    text = COMMENT_LINE.sub("", text[:end_of_comments]) + text[end_of_comments:]
    _check_pairs(text)
    if len(text) >= 4 * runlength.LARGE_TEXT:
        from sparselife.formats.runlength import large

        return large.decode_coordinates(text)
    numbers = map(int, text.split())
    return ListedCells(zip(numbers, numbers, strict=True))


def _check_pairs(text: str) -> None:
    valid = re.match(_LINES_OF_PAIRS, text)
    if valid and (start := valid.end()) < len(text):
        line = text[start : text.find("\n", start)].strip()
        if re.fullmatch(r"[-+]?[0-9]++[ \t]++[-+]?[0-9]++", line):
            raise limits.too_large("a coordinate")
        cause = f"a cell is two integers, x and y, not {quoted(line)}"
        raise FormatError(cause, line=line_at(text, start))


def write_life106(data: PatternData) -> Iterator[str]:
    cells = data.cells
    size_checks.check_coordinates(cells)
    yield "#Life 1.06\n"
    if data.rule != LIFE:
        yield f"#R {data.rule}\n"  # Golly reads this line too.
    if data.generation:
        yield f"#D Generation: {data.generation}\n"
    if runlength.is_large(cells):
        from sparselife.formats.runlength import large

        yield from large.encode_coordinates(cells)
    else:
        yield from (f"{x} {y}\n" for x, y in cells)
