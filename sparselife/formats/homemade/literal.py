"""Rows from nested brackets: JSON, Python, C, Java and what NumPy prints, with any text around.

Brackets, parentheses and braces all nest alike. The name of a type before one, as in `array(` or
`vec![`, says nothing about the shape and is passed over.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sparselife.cells import Cells
from sparselife.errors import FormatError, quoted
from sparselife.formats.boards import JSON, Board
from sparselife.formats.homemade import fields, pairs, table
from sparselife.formats.homemade.fields import ALIVE, KNOWN, Line, Row
from sparselife.formats.metadata import OPEN_EDGES, Metadata
from sparselife.formats.text import error_at, line_at, second_pattern

START = re.compile(r"\s*+(?:[\w: ]{1,40}=\s*+)?(?:[\w.]++\()?[\[({]\s*+[\[\](){0-9\"']")
"""How a literal opens, perhaps with its name, as in LeetCode's `Input: board = [[0, 1]]`."""

_EMPTY = re.compile(r"\s*+(?:[\w: ]{1,40}=\s*+)?[\[(]\s*+[\])];?\s*+")
_DECORATION = re.compile(r"np\.(True|False)_|([01](?:\.0*+)?)(?:[fFLu]|[iu][0-9]++)")
_KEY = re.compile(r"""(["']?)\b(\w++)\1[ \t]*+[:=]\s*+("[^"\n]*+"|'[^'\n]*+'|\w*+)""")
_RULE_KEYS = ("rule", "rules", "rulestring", "birth", "born", "survive", "survival")
_TOPOLOGIES = {"dead": "P", "wrap": "T", "torus": "T", "toroidal": "T", "periodic": "T"}

_DEEPEST = 100
_NAME = r"(?:new[ ]\w++(?:\[,?\])*+\s*+|[A-Za-z_][\w.!]*+)"
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?"""
_OUTSIDE = re.compile(r"^[ \t]*+(?:#(?!\{)|!|//).*+|(?P<open>[\[({])|(?P<close>\])", re.MULTILINE)
_TOKEN = re.compile(
    rf"""(?://.*+|/\*(?s:.*?)(?:\*/|\Z)|\#(?=\s*+[^\W\d_]{{2}}|\ \d).*+|\#(?=\{{))
    |(?P<name>{_NAME})?(?P<open>[\[({{])
    |(?P<close>[\])}}])
    |(?P<end_of_row>;)
    |(?P<gap>,\s*+(?=,))
    |(?P<word>{_STRING}|[^\s\[\](){{}},;:="]++)(?P<key>[ \t]*+[:=])?""",
    re.VERBOSE,
)
# Most rows hold plain numbers alone, and are split at once.
_PLAIN_ROW = re.compile(r"(?:[-+0-9. \t\n]|,(?!\s*+,))*+(?=[\])}])")
_END_OF_LINE = re.compile(r"[,; \t]*+(?:\n|#|//)")
_BETWEEN_ROWS = re.compile(r"[-,;\s]++")


class _List(NamedTuple):
    values: list[str]
    keys: list[str]
    """The key of each value in an object; empty for a list."""
    bracket: str

    @property
    def is_list_of_strings(self) -> bool:
        are_strings = all(value.startswith(('"', "'")) for value in self.values)
        return bool(self.values) and are_strings and not self.keys


class _Matrix(NamedTuple):
    items: list[_List | str]
    """The rows, and any stray values among them."""
    bracket: str


class _Placed(NamedTuple):
    literal: _Matrix | _List
    start: int
    end: int


def read(text: str, metadata: Metadata) -> Board | Cells | None:
    """Return what the literal in a text holds, or None if there is none."""
    if not any(bracket in text for bracket in "[({") or fields.BOXED_CELLS.search(text):
        return None
    if _EMPTY.fullmatch(text):
        return Board([], JSON)
    if not (placed := _find_literal(text, metadata)):
        return None
    literal, start, end = placed
    content: Board | Cells
    if isinstance(literal, _Matrix):
        content = _read_matrix(literal, text[:start], metadata)
    else:
        lines = [Line(number, value[1:-1]) for number, value in enumerate(literal.values, 1)]
        content = table.read(lines, metadata, in_quotes=True)
        content = content._replace(notation=content.notation._replace(is_literal=True))
    if re.search(r"//|/\*|#\s*+\w\w", text[start:end]):
        metadata.unread.append("the comments in the literal")
    before = re.sub(r'"board"\s*+:\s*+\Z', "", text[:start])  # We write that key ourselves.
    _read_keys(f"{before}\n{text[end:]}", content, metadata)
    return content


def _find_literal(text: str, metadata: Metadata) -> _Placed | None:
    scanner, alive = _Scanner(text), metadata.alive
    found = [placed for placed in scanner.found if _holds_cells(placed.literal, alive)]
    found = found or [placed for placed in scanner.found if _is_picture(placed.literal, alive)]
    # One row in brackets is common in code and prose, as in `zeros((5, 5))`.
    if larger := [placed for placed in found if len(placed.literal[0]) > 1]:
        found = larger
    elif not (found and (START.match(text) or text.strip().count("\n") < 2)):
        return None
    first, *others = found
    is_exercise = len(others) == 1 and re.search(r"(?i)\binput\b", text[: first.start])
    if is_exercise and re.search(r"(?i)\boutput\b", text[first.end : others[0].start]):
        metadata.skip("the exercise's output")
    elif others:
        raise second_pattern(line_at(text, others[0].start))
    return first


def _mark(value: str) -> str:
    decorated = _DECORATION.fullmatch(value) if len(value) > 1 else None
    return fields.mark_of(decorated[1] or decorated[2] if decorated else value)


def _holds_cells(matrix: _Matrix | _List, alive: str | None) -> bool:
    """Say whether this is meant as cells, unlike a list of authors or of tags."""
    if not isinstance(matrix, _Matrix):
        return False
    rows = [item for item in matrix.items if isinstance(item, _List)]
    if rows[0].keys:
        return pairs.find_columns(rows[0].keys) is not None
    seen = {_mark(value) for row in rows[:10] for value in row.values}
    if not seen:
        return len(rows) == len(matrix.items) and matrix.bracket == "["
    cells = {mark for mark in seen if mark in KNOWN | {alive, ""} or mark.lstrip("-")[:1].isdigit()}
    is_mostly_cells = 2 * len(cells) >= len(seen) + (matrix.bracket in "(")
    return is_mostly_cells or (len(rows) > 1 and len(seen) < 4 and alive is not None)


def _is_picture(strings: _Matrix | _List, alive: str | None) -> bool:
    """Say whether this is a list of strings that draws one row in each."""
    if not isinstance(strings, _List):
        return False
    drawn = {mark for value in strings.values for mark in value[1:-1]} - {" "}
    has_life = bool(drawn & (ALIVE | {alive}))
    return has_life and max(map(len, strings.values)) > 3 and fields.are_marks(drawn, alive)


def _read_matrix(matrix: _Matrix, before: str, metadata: Metadata) -> Board | Cells:
    lists = []
    for y, item in enumerate(matrix.items):
        if "..." in ([item] if isinstance(item, str) else item.values):
            raise FormatError(
                "cells are missing where it says '...': NumPy prints only the corners of a large "
                "array, so write it with numpy.save or numpy.savetxt"
            )
        if isinstance(item, str):
            raise FormatError(f"row {y} (from 0): a row is a list of cells, not {item[:40]!r}")
        lists.append(item)
    if lists[0].keys:
        return _read_objects(lists, metadata)
    if metadata.alive is None and all(len(row.values) == 2 for row in lists):
        values = [list(map(fields.unquoted, row.values)) for row in lists]
        is_set = matrix.bracket == "{" and lists[0].bracket != "{"  # A board's rows have an order.
        are_pairs = all(map(pairs.is_pair, values))
        if are_pairs and (is_set or pairs.go_beyond_a_board(values) or _are_named(values, before)):
            return pairs.to_cells(_rows(values), pairs.order_in(before), metadata, is_bare=True)
    marks = [list(map(_mark, row.values)) for row in lists]
    return table.from_literal(_rows(marks), metadata.alive)


def _are_named(values: list[list[str]], before: str) -> bool:
    """Say whether pairs of 0 and 1, such as a block's, have a name that makes them cells."""
    name = re.search(r"(\w*+)\W*+\Z", before[-80:].lower())
    if not name or len(set(map(tuple, values))) < len(values):
        return False
    if name[1] in ("cells", "alive", "live") and len(values) > 2:
        raise FormatError(
            f"{quoted(name[1])} could be pairs (x, y) or a board of two columns: "
            "call it 'live_cells' or 'board'"
        )
    return bool(re.search("live_?cells|coord|point|position", name[1]))


def _read_objects(objects: list[_List], metadata: Metadata) -> Cells:
    """Read objects such as `{"x": 1, "y": 2}` as a table with their keys for headings."""
    headings = list(dict.fromkeys(key for item in objects for key in item.keys))
    columns = pairs.find_columns(headings) or pairs.Columns()
    needed = [headings[index] for index in columns[:3] if isinstance(index, int)]
    values = []
    for index, item in enumerate(objects):
        if missing := [key for key in needed if key not in item.keys]:
            raise FormatError(f"cell {index} (from 0): this cell lacks its {quoted(missing[0])}")
        by_key = dict(zip(item.keys, item.values, strict=True))
        values.append([fields.unquoted(by_key.get(key, "")) for key in headings])
    return pairs.to_cells(_rows(values), columns, metadata, is_bare=False)


def _rows(values: list[list[str]]) -> list[Row]:
    return [Row(index, row, in_literal=True) for index, row in enumerate(values)]


def _read_keys(text: str, content: Board | Cells, metadata: Metadata) -> None:
    """Take the rule, the generation and the edges from the text around a literal."""
    topologies = []

    def take(item: re.Match[str]) -> str:
        key, value, is_json = item[2].lower(), fields.unquoted(item[3]), bool(item[1])
        if key in _RULE_KEYS[:3] and value != item[3]:
            metadata.take_fact(f"rule: {item[3]}")
        elif key in _RULE_KEYS and is_json and value != "null" and not metadata.override:
            raise FormatError(
                f'the key {quoted(key)} gives a rule in an unknown form: write "rule": "B3/S23", '
                "or give --rule (rule= in Python)"
            )
        elif key in ("edges", "boundary", "topology") and value.lower() in (*_TOPOLOGIES, "open"):
            topologies.append(_TOPOLOGIES.get(value.lower()))
            metadata.comments += [OPEN_EDGES] * (value.lower() == "open")
        elif _TOPOLOGIES.get(key) == "T" and value.lower() == "true":
            topologies.append("T")
        elif key in _RULE_KEYS or not metadata.take_fact(f"{key}: {value}"):
            metadata.unread += [f"the key {quoted(item[2])}"] * is_json
            return "" if is_json else item[0]
        return ""

    rest = _KEY.sub(take, text)
    if re.search(r"\w", rest):
        metadata.unread.append("the text around the literal")
        metadata.prose += rest.split("\n")
    metadata.find_rule_in_text()
    topology = next(filter(None, topologies), None)
    if topology and ":" not in metadata.rule_text:
        if not isinstance(content, Board):
            raise FormatError("a list of cells has no edges: give its rule a grid, as in Life:T8,8")
        _, _, width, height = content.box
        metadata.rule_text = f"{metadata.rule_text or 'Life'}:{topology}{width},{height}"


@dataclass
class _Group:
    """A bracket that is still open."""

    bracket: str
    is_call: bool
    key: str | None
    start: int
    items: list[_List | str] = field(default_factory=list)
    named: dict[str, str] = field(default_factory=dict)
    ended_rows: list[_List] = field(default_factory=list)
    """The rows that a semicolon has ended, as in MATLAB."""
    holds_matrix: bool = False

    def end_row(self) -> None:
        values = []
        while self.items and isinstance(value := self.items[-1], str):
            values.append(value)
            self.items.pop()
        if values:
            self.ended_rows.append(_List(values[::-1], [], self.bracket))

    def closed(self) -> _Matrix | _List | str:
        if self.ended_rows:
            self.end_row()
            if self.items or any(len(row.values) > 1 for row in self.ended_rows):
                return _Matrix([*self.ended_rows, *self.items], self.bracket)
            # In F# and OCaml, a semicolon separates the values of one row.
            return _List([row.values[0] for row in self.ended_rows], [], self.bracket)
        if self.is_call and len(self.items) == 1:  # It is like `np.int64(1)` or `array([0, 1])`.
            return self.items[0]
        values = [item for item in self.items if isinstance(item, str)]
        if len(values) < len(self.items):
            return _Matrix(self.items, self.bracket)
        if self.named and not values:
            return _List(list(self.named.values()), list(self.named), self.bracket)
        return _List(values, [], self.bracket)


class _Scanner:
    """Collects a text's matrices and lists of strings, in the order in which they close."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.found: list[_Placed] = []
        self._outer_rows: list[tuple[_List, int, int]] = []
        position = 0
        while token := _OUTSIDE.search(text, position):
            position = token.end()
            if token["close"] and (self.found or len(self._outer_rows) > 1):
                raise error_at(text, token.start(), "this bracket closes nothing")
            if token["open"]:
                found, position = self._scan(token.start())
                if isinstance(found, _List) and not text.startswith(",", token.end()):
                    self._add_outer_row(found, token.start(), position)
        self._end_outer_rows()

    def _add_outer_row(self, row: _List, start: int, end: int) -> None:
        """Rows with no bracket around them make a matrix too, as with one list a line."""
        rows, text = self._outer_rows, self._text
        if rows:
            # A blank line starts another matrix, unless there is one after every row.
            after_first = rows[0][2], rows[1][1] if len(rows) > 1 else start
            last_end = rows[-1][2]
            is_apart = text.count("\n", last_end, start) > 1 and text.count("\n", *after_first) < 2
            if is_apart or not _BETWEEN_ROWS.fullmatch(text, last_end, start):
                self._end_outer_rows()
        self._outer_rows.append((row, start, end))

    def _end_outer_rows(self) -> None:
        """Keep the rows so far as a matrix, unless they stand in the middle of a sentence."""
        rows, self._outer_rows = self._outer_rows, []
        if len(rows) > 1 and _END_OF_LINE.match(self._text, end := rows[-1][2]):
            self.found.append(_Placed(_Matrix([row for row, _, _ in rows], ""), rows[0][1], end))

    def _scan(self, position: int) -> tuple[_Matrix | _List | str | None, int]:
        """Read the bracket that opens here, and return its content and its end."""
        text, key = self._text, None
        stack: list[_Group] = []
        while token := _TOKEN.search(text, position):
            position = token.end()
            if token["open"]:
                if len(stack) == _DEEPEST:
                    raise FormatError("a board is a list of rows, but these lists nest far deeper")
                is_call = token["open"] == "(" and bool(token["name"])
                stack.append(_Group(token["open"], is_call, key, token.start()))
                key = None
                if plain := _PLAIN_ROW.match(text, position):
                    stack[-1].items += plain[0].replace(",", " ").split()
                    position = plain.end()
            elif token["close"]:
                found, key = self._close(stack, position), None
                if not stack:
                    return found, position
            elif token["key"]:
                key = token["word"].strip("\"'")
            elif token["end_of_row"] and stack[-1].bracket == "[":
                stack[-1].end_row()
            elif token["word"] and key is not None:
                stack[-1].named[key], key = token["word"], None
            elif token["word"] or token["gap"]:
                stack[-1].items.append(token["word"] or "")
        # Prose may leave a bracket open, but not one that starts with a row.
        if any(group.items and isinstance(group.items[0], _List) for group in stack):
            raise error_at(text, len(text.rstrip()), "a bracket is still open: this was cut short")
        return None, len(text)

    def _close(self, stack: list[_Group], end: int) -> _Matrix | _List | str | None:
        group = stack.pop()
        found = None if group.holds_matrix else group.closed()
        if isinstance(found, _Matrix) or (isinstance(found, _List) and found.is_list_of_strings):
            self.found.append(_Placed(found, group.start, end))
        if stack and group.key is None:
            if isinstance(found, _List | str):
                stack[-1].items.append(found)
            else:
                stack[-1].holds_matrix = True
        return found
