"""A board from rows of marks, which stand side by side or between one kind of separator.

One mark is dead and one alive. Where no mark is dead, an empty field or a space is, and then empty
rows and columns count.
"""

import re
from collections import Counter
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from sparselife.errors import FormatError, quoted
from sparselife.formats.boards import Board, Notation
from sparselife.formats.homemade import margins
from sparselife.formats.homemade.fields import (
    ALIVE,
    BLANK,
    DEAD,
    KNOWN,
    SAMPLE,
    SEPARATORS,
    SIDE_BY_SIDE,
    Line,
    Row,
    mark_of,
    marks_in,
    opens_as_comment,
)
from sparselife.formats.metadata import Metadata

# Beside a dead mark these count as one mark: plaintext allows all three, and typists mix the two.
_ALIKE = (frozenset("Oo*"), frozenset("Xx"))
_NAME_THE_MARK = "name the live one with --alive (alive= in Python)"
_DRAW_DEAD_CELLS = "draw dead cells with ."
_WIDE_GAP = re.compile(r"\S \S\s{2,}+\S \S")


class _Marks(NamedTuple):
    dead: str
    alive: str
    states: dict[str, str]
    """The digit 0 or 1 for every mark that may occur."""


def read(lines: list[Line], metadata: Metadata, *, in_quotes: bool = False) -> Board:
    """Return the grid among the lines. If they stood `in_quotes`, no space is an indent."""
    alive = metadata.alive
    separator = find_separator(lines, alive)
    if separator is None:
        separator = _separator_of_faulty_rows(lines)
    body = None if separator is None else margins.find_body(lines, separator, metadata)
    if separator is None or body is None:
        raise _no_grid(lines)

    rows, first_column = body.rows, int(body.has_labels)
    if separator in (SIDE_BY_SIDE, " ") and _has_spaces_for_dead(rows, alive):
        board = _board_of_spaces(rows, metadata, in_quotes)
    else:
        if separator == SIDE_BY_SIDE:
            rows = [row._replace(fields=marks_in(row.text, "", alive)) for row in _dedented(rows)]
        elif separator == " " and all(_WIDE_GAP.search(row.text) for row in rows if row.filled):
            raise FormatError("a wide gap runs through all rows: give each board a file of its own")
        board = _board_of_marks(rows, first_column, separator, alive)
    board = board if alive else _undoubled(board)
    _check_sizes(board, body.sizes, metadata)
    return board


def from_literal(rows: list[Row], alive: str | None) -> Board:
    marks = _choose_marks([row.fields for row in rows], alive)
    states = [_states(row, marks) for row in rows]
    for row, state in zip(rows, states, strict=True):
        if len(state) != len(states[0]):
            raise row.error(_ragged(state, states[0]))
    return Board(states, Notation(",", marks.dead or " ", marks.alive, is_literal=True))


def find_separator(lines: list[Line], alive: str | None) -> str | None:
    """Return the separator under which most lines are rows, or None if no line is one."""
    filled = (text for _, text in lines if text.strip() and not re.match(r"\s*+(?:!|//)", text))
    sample = list(islice(filled, SAMPLE))
    # A line that starts with # may yet turn out to be a comment, so the others come first.
    for texts in ([text for text in sample if text.lstrip()[0] != "#"], sample):
        scores = {mark: _score(texts, mark, alive) for mark in (*SEPARATORS, SIDE_BY_SIDE)}
        best = max(scores, key=scores.__getitem__)
        if scores[best]:
            return best
    return None


def _score(texts: list[str], separator: str, alive: str | None) -> int:
    rows = [text.strip(" ") for text in texts if margins.is_plain_row(text, separator, alive)]
    if separator == " ":
        rows = [row.strip() for row in rows]
    if not any(separator in row for row in rows):
        return 0
    # With `alive`, any single field would pass for the dead mark.
    return sum(separator in row or mark_of(row) in KNOWN | {alive} for row in rows)


def _separator_of_faulty_rows(lines: list[Line]) -> str | None:
    """Find a separator where every row has a mistake, so that the first can be pointed at."""
    data = (text for _, text in lines if text.strip() and not opens_as_comment(text))
    for text in islice(data, margins.FEW_TITLE_LINES + 1):
        for separator in (*(mark for mark in SEPARATORS if mark in text.strip(" ")), SIDE_BY_SIDE):
            row = marks_in(text, separator)
            cells = [mark for mark in row if mark in KNOWN or (separator and mark == BLANK)]
            if text.lstrip()[0] not in "[({" and any(cells) and 2 * len(cells) >= len(row):
                return separator
    return None


def _no_grid(lines: list[Line]) -> FormatError:
    filled = [line for line in lines if line.text.strip()]
    first = next((line for line in filled if not opens_as_comment(line.text)), None)
    if not first:
        return FormatError("there are only comments" if filled else "the input is empty")
    text = first.text.strip()
    if text[0] in "[({":
        cause = "a literal is a list of rows, like [[0,1],[1,1]], and a row is a list of cells"
    else:
        cause = (
            f"{quoted(text)} starts no known format (RLE, macrocell, Life 1.0x, a list of cells, "
            "or rows of 0 and 1 or other marks; name an unusual live mark with --alive)"
        )
    return FormatError(cause, line=first.number, column=first.text.index(text) + 1)


def _choose_marks(rows: list[list[str]], alive: str | None) -> _Marks:
    """Choose the dead and the live mark that occur in most rows. Any third mark is a mistake."""
    counts = Counter(mark for row in rows for mark in dict.fromkeys(row))
    found = [mark for mark, _ in counts.most_common() if mark != BLANK]
    if alive is None:
        dead, live = ([mark for mark in found if mark in kind] for kind in (DEAD, ALIVE))
        for kind, others, state in ((live, dead, "alive"), (dead, live, "dead")):
            if len(kind) > 1 and not others and not (BLANK in counts and {*kind} == {"X", "x"}):
                both = f"{quoted(kind[0])} and {quoted(kind[1])}"
                raise FormatError(f"both marks, {both}, usually mean {state}: {_NAME_THE_MARK}")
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
    return _Marks(dead_mark, live_mark, states)


def _states(row: Row, marks: _Marks, first_column: int = 0, blank: str = "empty") -> str:
    """Return a row in 0 and 1, or point at a mark that is neither of the two."""
    fields = row.fields[first_column:]
    try:
        return "".join(map(marks.states.__getitem__, fields))
    except KeyError:
        # A gap before a remark is not the mistake, so a visible stranger is named first.
        stranger = next((mark for mark in fields if mark and mark not in marks.states), BLANK)
    found = quoted(stranger)[1:-1] if row.in_literal else quoted(stranger)
    cause = f"a cell is {marks.dead or 'empty'} or {marks.alive}, not "
    cause += found if stranger else blank
    if stranger and marks.alive not in marks.states:
        cause += f": {_NAME_THE_MARK}"
    raise row.error(cause, first_column + fields.index(stranger))


def _board_of_marks(rows: list[Row], first_column: int, separator: str, alive: str | None) -> Board:
    # An empty line has no fields, unlike a sheet's empty row, which has its separators.
    rows = [row for row in rows if row.text.strip(" \t".replace(separator, ""))]
    marks = _choose_marks([row.fields[first_column:] for row in rows], alive)
    if marks.dead != BLANK:  # Empty fields then lie around the table, as when it starts at B2.
        filled = [y for y, row in enumerate(rows) if any(row.fields[first_column:])]
        if gap := next((y + 1 for y, below in pairwise(filled) if below > y + 1), None):
            raise _empty_line(rows[gap].number)
        rows = [rows[y] for y in filled]
        for row in rows:
            while row.fields[-1] == BLANK:
                row.fields.pop()
        while rows and not any(row.fields[first_column] for row in rows):
            first_column += 1
    blank = "empty" if separator else quoted(" ")
    numbered = {row.number: _states(row, marks, first_column, blank) for row in rows}
    notation = Notation(separator, marks.dead, marks.alive)
    return Board(_shaped(numbered, notation), notation)


def _shaped(numbered: dict[int, str], notation: Notation) -> list[str]:
    """Decide what short rows and missing lines mean, given the rows by their line numbers."""
    numbers, rows = list(numbered), list(numbered.values())
    separator, dead, alive, _ = notation
    # A picture that leaves out the dead cells at the ends of rows has short rows and empty lines.
    is_trimmed = not any(row.endswith("0") and "1" in row for row in rows)
    is_picture = not separator and alive != "1"
    is_plaintext = dead == "." and alive in "Oo*" and separator in " "
    odd = next((number for number, row in numbered.items() if len(row) != len(rows[0])), None)
    if odd and not (is_plaintext or dead == BLANK or (is_picture and is_trimmed)):
        raise FormatError(_ragged(numbered[odd], rows[0]), line=odd)
    if rows and (odd or (is_plaintext and is_trimmed and all("1" in row for row in rows))):
        return [numbered.get(number, "") for number in range(numbers[0], numbers[-1] + 1)]
    # An empty line after every row is only spacing, and a frame may have a line there too.
    # In a table, so is one below the first row alone, since one row is no board of its own.
    steps = [below - above for above, below in pairwise(numbers)]
    is_spaced = len(set(steps)) == 1 or bool(separator and dead == "0" and set(steps[1:]) == {1})
    gap = next((above + 1 for above, below in pairwise(numbers) if below > above + 1), None)
    if gap and (not is_spaced or (is_picture and is_trimmed)):
        raise _empty_line(gap)
    return rows


def _ragged(row: str, first: str) -> str:
    return f"this row has {len(row)} cell{'s' * (len(row) != 1)}, but the first has {len(first)}"


def _empty_line(number: int) -> FormatError:
    return FormatError(
        "this empty row could be dead cells, or the gap between two boards: "
        "fill it with dead cells, delete it, or give each board a file of its own",
        line=number,
    )


def _has_spaces_for_dead(rows: list[Row], alive: str | None) -> bool:
    """Say whether there is one mark only, and that is alive. A full block of 1 is a table."""
    texts = {row.text.rstrip() for row in rows} - {""}
    found = set("".join(texts)) - {" ", "\t"}
    is_block_of_ones = found == {"1"} and len(texts) == 1
    return len(found) == 1 and found <= ({alive} if alive else ALIVE) and not is_block_of_ones


def _board_of_spaces(rows: list[Row], metadata: Metadata, in_quotes: bool) -> Board:
    """Read a picture whose dead cells are spaces. Only spaces at the ends of rows show its size."""
    written = [index for index, row in enumerate(rows) if row.text]
    has_empty_margins = written[0] > 0 and written[-1] < len(rows) - 1
    rows = rows if in_quotes else rows[written[0] : written[-1] + 1]
    texts = [row.text for row in rows]
    is_padded = any(text.endswith(" ") for text in texts) and "\t" not in "".join(texts)
    if is_padded and "" in texts and len(set(map(len, texts))) == 2:
        raise _empty_line(rows[texts.index("")].number)
    if not (is_padded or in_quotes):
        if has_empty_margins or all(text[:1] in " " for text in texts):
            metadata.doubt_of_size = f"the spaces may be an indent or cells: {_DRAW_DEAD_CELLS}"
        texts = [row.text for row in _dedented(rows)]

    states = [re.sub(r"\s", "0", re.sub(r"\S", "1", text)) for text in texts]
    columns = {cell.start() for row in states for cell in re.finditer("1", row)}
    if len(columns) > 1 and len({column % 2 for column in columns}) == 1:
        raise FormatError(f"the spaces could be dead cells or separators: {_DRAW_DEAD_CELLS}")
    dead = " " if "0" in "".join(states) else "."
    return Board(states, Notation(SIDE_BY_SIDE, dead, "".join(texts).strip()[0]))


def _dedented(rows: list[Row]) -> list[Row]:
    indents = {row.text[: -len(row.text.lstrip())] for row in rows if row.text.strip()}
    indent = min(map(len, indents), default=0)
    if len({spaces[:indent] for spaces in indents}) > 1 or any("\t" in s[indent:] for s in indents):
        raise FormatError(f"the rows are indented with tabs, but not alike: {_DRAW_DEAD_CELLS}")
    return [row._replace(text=row.text[indent:].rstrip()) for row in rows]


def _undoubled(board: Board) -> Board:
    """Take two block characters for one cell, which is how a terminal draws a square."""
    separator, dead, alive, _ = board.notation
    is_doubled = not separator and alive in "█▓" and all(r[0::2] == r[1::2] for r in board.rows)
    if not is_doubled or is_only_blocks(board.rows):
        return board
    return Board([row[::2] for row in board.rows], Notation(separator, 2 * dead, 2 * alive))


def is_only_blocks(rows: list[str]) -> bool:
    """Say whether all cells form blocks of 2×2, the one pattern that looks enlarged and is not."""
    columns = map("".join, zip_longest(*rows, fillvalue="0"))
    return all(len(run) == 2 for line in (*rows, *columns) for run in re.findall("1+", line))


def _check_sizes(board: Board, sizes: list[int], metadata: Metadata) -> None:
    """Hold a board against the width and the height that stand above it."""
    _, _, width, height = board.box
    if len(sizes) < 2 or Counter((width, height)) <= Counter(sizes):
        return
    stated = " and ".join(map(str, sizes))
    cause = f"the sizes above the board are {stated}, but it has {height} rows of {width} cells"
    if width in sizes and board.notation.dead.strip():
        raise FormatError(f"{cause}: it was cut short, or else delete the sizes")
    metadata.doubt_of_size = f"{cause}: {_DRAW_DEAD_CELLS}"
