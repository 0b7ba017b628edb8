"""A grid: rows of marks, side by side or between one kind of separator.

One mark is dead and one alive. Where no mark is dead, an empty field or a space is, and then empty
rows and columns count. Text above and below the grid is skipped, with a warning.
"""

from itertools import islice, pairwise

from sparselife.errors import FormatError, quoted, warn
from sparselife.formats import plaintext
from sparselife.formats.boards import Board, Notation
from sparselife.formats.homemade import lines, margins, marks, remarks
from sparselife.formats.homemade.lines import SEPARATORS, SIDE_BY_SIDE, Line, fields
from sparselife.formats.homemade.marks import ALIVE, BLANK, DEAD, Marks
from sparselife.formats.metadata import Metadata

_FEW_TITLE_LINES = 6
_MOST_TITLE_LINES = 40


def parse(text: str, metadata: Metadata) -> Board:
    """Return the grid in a text, and warn of what was skipped or guessed."""
    text, alive = text.replace("\ufe0f", ""), metadata.alive  # That selector may follow an emoji.
    every_line = lines.numbered(text)
    separator = lines.find_separator(every_line, alive)
    if separator is None:
        separator = _separator_of_faulty_rows(every_line)
    data = lines.without_comments(every_line, separator, alive)
    above, rows, below = margins.Splitter(data, separator, alive).split()
    if not (rows and _is_credible(above, rows, below, separator, alive)):
        remarks.refuse_any(data[:_MOST_TITLE_LINES])
        raise _no_grid(data)

    reader = _Rows(rows, separator, alive)
    is_labelled = reader.drop_labels(above[-1].text if above else None)
    board = _undoubled(reader.board())

    kept = {line.number for line in data}
    hashed = (line for line in every_line if line.number not in kept)
    first_row = next((line.number for line in rows if line.text.strip()), 0)
    remarks.check_skipped([*above, *hashed, *below[:1]], board, first_row)
    all_lines = enumerate(text.split("\n"), 1)
    comments = "".join(f"{line}\n" for number, line in all_lines if number not in kept)
    plaintext.read_comments(comments, metadata)
    metadata.skipped += [line.text for line in (*above, *below)]
    if above or is_labelled:
        title = [f"the title row {quoted(line.text)}" for line in above[:1]]
        warn(f"skipped {' and '.join(title + ['the labels in the first column'] * is_labelled)}")
    if below:
        warn(f"skipped all from {quoted(below[0].text)} in line {below[0].number} on")
    return board


def _separator_of_faulty_rows(every_line: list[Line]) -> str:
    """Find a separator where every row has a mistake, so that the first can be pointed at."""
    data = (line.text.strip() for line in every_line if _is_data(line.text))
    for text in islice(data, _FEW_TITLE_LINES + 1):
        separator = next((mark for mark in SEPARATORS if mark in text), SIDE_BY_SIDE)
        row = fields(text, separator)
        if text[0] not in "[({" and 2 * (row.count("0") + row.count("1")) >= len(row):
            return separator
    remarks.refuse_any(every_line[:_MOST_TITLE_LINES])
    raise _no_grid(every_line)


def _undoubled(board: Board) -> Board:
    """Take two block characters for one cell, which is how a terminal draws a square."""
    separator, dead, alive, _ = board.notation
    is_doubled = not separator and alive in "█▓" and all(r[0::2] == r[1::2] for r in board.rows)
    if not is_doubled or board.rows[0::2] == board.rows[1::2]:
        return board
    warn("every mark is doubled, so two characters were read as one cell")
    return Board([row[::2] for row in board.rows], Notation(separator, 2 * dead, 2 * alive))


def _is_data(text: str) -> bool:
    return text.strip()[:1] not in "#"


def _is_credible(
    above: list[Line], rows: list[Line], below: list[Line], separator: str, alive: str | None
) -> bool:
    """Any prose or program may hold a line such as `-----` or `*`, which alone is no grid."""
    if not (above or below):
        return True
    drawn = [line.text for line in rows if line.text.strip()]
    seen = {mark for text in drawn for mark in fields(text, separator)}
    if len(above) > _MOST_TITLE_LINES:
        return False
    if seen & {"0", "1"} and len(above) <= _FEW_TITLE_LINES and not below:
        return True
    has_life = bool(seen - DEAD - {BLANK})
    return has_life and (len(drawn) > 1 or (len(fields(drawn[0], separator)) > 1 and not below))


def _no_grid(every_line: list[Line]) -> FormatError:
    first = next((line for line in every_line if _is_data(line.text)), None)
    if not first:
        is_empty = not any(line.text.strip() for line in every_line)
        return FormatError("the input is empty" if is_empty else "there are only comments")
    text = first.text.strip()
    if text[0] in "[({":
        cause = "a literal is a list of rows, like [[0,1],[1,1]], and a row is a list of cells"
    else:
        cause = (
            f"{quoted(text)} starts no known format (RLE, macrocell, Life 1.0x, a list of cells, "
            "or rows of 0 and 1 or other marks; name an unusual live mark with --alive)"
        )
    return FormatError(cause, line=first.number, column=first.text.index(text) + 1)


class _Rows:
    """The lines of a grid, each split into marks."""

    def __init__(self, rows: list[Line], separator: str, alive: str | None) -> None:
        self._alive = alive
        self._separator = self._written_separator = separator
        self._skipped_columns = 0
        if separator == " " and _spaces_may_be_cells(rows, alive):
            self._separator = self._written_separator = SIDE_BY_SIDE
        if self._separator == SIDE_BY_SIDE:
            rows = self._unspaced(_dedented(rows))
        self._numbers = [line.number for line in rows]
        self._rows = [self._fields(line.text) for line in rows]

    def _fields(self, text: str) -> list[str]:
        is_blank_line = self._separator and not text.strip(" \t".replace(self._separator, ""))
        return [] if is_blank_line else fields(text, self._separator, self._alive)

    def _unspaced(self, rows: list[Line]) -> list[Line]:
        """Take out every second column if all are blank, as `" ".join(row)` leaves them."""
        texts = [line.text.rstrip() for line in rows]
        if any(text[1::2].strip() for text in texts) or all(len(text) < 3 for text in texts):
            return rows
        warn(
            "the spaces could be dead cells or separators, and every second one was taken for a "
            "separator; draw dead cells with . to make it plain"
        )
        self._written_separator = " "
        return [line._replace(text=line.text[::2]) for line in rows]

    def drop_labels(self, title: str | None) -> bool:
        """Drop the first column if it names the rows, and say whether it did."""
        filled = [row for row in self._rows if any(row)]
        headings = None if title is None else fields(title, self._separator)
        if not (self._separator and filled and margins.has_labels(filled, headings, self._alive)):
            return False
        self._rows = [row[1:] for row in self._rows]
        self._skipped_columns += 1
        return True

    def board(self) -> Board:
        chosen = marks.choose(self._rows, self._alive)
        if chosen.dead != BLANK:
            self._drop_empty_margins()
        elif self._alive is None:
            blanks = "empty fields" if self._separator else "spaces"
            warn(f"took {blanks} for dead cells, since no mark stands for one")
        numbered = [
            (number, self._states(number, row, chosen))
            for number, row in zip(self._numbers, self._rows, strict=True)
        ]
        dead = chosen.dead or " " * (not self._separator)
        notation = Notation(self._written_separator, dead, chosen.alive)
        return Board(self._shaped(numbered, chosen), notation)

    def _drop_empty_margins(self) -> None:
        """Drop the empty fields around a table that has a dead mark, as when it starts at B2."""
        for row in self._rows:
            while row and row[-1] == BLANK:
                row.pop()
        starts = (next(x for x, mark in enumerate(row) if mark) for row in self._rows if row)
        if margin := min(starts, default=0):
            self._rows = [row[margin:] for row in self._rows]
            self._skipped_columns += margin

    def _states(self, number: int, row: list[str], chosen: Marks) -> str:
        try:
            return "".join(map(chosen.states.__getitem__, row))
        except KeyError as error:
            # A gap before a remark is not the mistake, so a visible stranger is named first.
            mark = next((m for m in row if m and m not in chosen.states), error.args[0])
            column = self._skipped_columns + row.index(mark) + 1
            cause = chosen.complaint(mark or " " * (not self._separator))
            raise FormatError(cause, line=number, column=column) from None

    def _shaped(self, numbered: list[tuple[int, str]], chosen: Marks) -> list[str]:
        """Decide what short rows and blank lines mean. Pictures may have both, but tables not."""
        filled = [(number, row) for number, row in numbered if row]
        if not filled:
            return []
        (first_number, first), (last_number, _) = filled[0], filled[-1]
        odd = next(((number, row) for number, row in filled if len(row) != len(first)), None)
        is_picture = not self._separator and chosen.alive != "1"
        is_plaintext = chosen.dead == "." and chosen.alive in "Oo*" and self._separator in " "
        if odd and not (is_picture or is_plaintext or chosen.dead == BLANK):
            raise FormatError(ragged(odd[1], first), line=odd[0])
        if odd and not (is_plaintext or chosen.dead == BLANK):
            warn(f"line {odd[0]}: {ragged(odd[1], first)}; short rows were filled with dead cells")
        # Where rows stop early, a blank line is a row that stops at once.
        if odd or is_plaintext or (chosen.dead == BLANK and not self._separator):
            return [row for number, row in numbered if first_number <= number <= last_number]
        if gap := next((a + 1 for (a, _), (b, _) in pairwise(filled) if b > a + 1), None):
            warn(f"skipped lines with no cells inside the board, from line {gap} on")
        return [row for _, row in filled]


def ragged(row: str, first: str) -> str:
    return f"this row has {len(row)} cell{'s' * (len(row) != 1)}, but the first has {len(first)}"


def _spaces_may_be_cells(rows: list[Line], alive: str | None) -> bool:
    """They may if there is one mark only, and that is alive. A full block of 1 is a table."""
    texts = {line.text.rstrip() for line in rows} - {""}
    found = {mark for text in texts for mark in text} - {" ", "\t"}
    is_block_of_ones = found == {"1"} and len(texts) == 1
    return len(found) == 1 and found <= ({alive} if alive else ALIVE) and not is_block_of_ones


def _dedented(rows: list[Line]) -> list[Line]:
    """Remove the common indent, unless spaces pad all rows to one length and so are cells."""
    texts = [line.text for line in rows if line.text]
    is_padded = len(set(map(len, texts))) == 1 and any(text.endswith(" ") for text in texts)
    if is_padded and not any("\t" in text for text in texts):
        return rows
    indents = {text[: -len(text.lstrip())] for text in texts if text.strip()}
    indent = min(map(len, indents), default=0)
    if len({spaces[:indent] for spaces in indents}) > 1 or any("\t" in s[indent:] for s in indents):
        raise FormatError("the rows are indented with tabs, but not alike: draw dead cells with .")
    return [line._replace(text=line.text[indent:].rstrip()) for line in rows]
