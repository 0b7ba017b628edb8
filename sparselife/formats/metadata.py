"""What a file says besides its cells: the rule, the generation, a name and comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sparselife.cells import Bounds, Cell, Cells
from sparselife.errors import FormatError, RuleError, quoted
from sparselife.limits import parse_integer
from sparselife.pattern_data import (
    PatternData,
    corner_on_grid,
    placed_on_grid,
    under_new_rule,
    within_grid,
)
from sparselife.rules import LIFE, Grid, Rule, parse_rule
from sparselife.rules.notation import rule_named
from sparselife.support.text import counted, printable

COMMENT_LINE = re.compile(r"^[ \t]*+(#.*+)", re.MULTILINE)
GENERATION = re.compile(r"\b(?:gen|generation|step|tick|frame|iteration)s?(?![a-z])", re.IGNORECASE)
"""A word that may part one state of a pattern from the next."""

OPEN_EDGES = "Edges: open"
"""The comment of a board that is a window on the plane. Other edges are the grid of its rule."""

_TAGGED = re.compile(
    r"""\#(?:([A-Za-z])(?:
        [ \t] | $ | (?=[-0-9])
        | (?<=[Rr]) (?=[BbSs][0-9/])  # as in #RB36/S23, though "#Rotor of a gun" has no tag
        | (?<=[NOD]) (?=[A-Z][a-z.])  # as in #OAnn
        | (?<=C) (?!XRLE|ell|omm|onw|onv|opy|reat|redit)  # as in #Ctext, but not "#Created by"
    ) | [ ]? )(.*)""",
    re.VERBOSE,
)
_AUTHOR = "Author: "
"""A comment that opens like this is an RLE's `#O` line, and plaintext's `!Author:`."""

# These are compiled only when a file needs them, as most have a rule in their header.
_FACT = r"(?i)(generation|position)[ \t]*+[:=][ \t]*+(.*)"
_RULE_KEY = r"""(?i)\brule(?:s|string)?["']?[ \t]*+[:=][ \t]*+(?:["']([^"'\n]*+)|(.*))"""
_RULE_ALONE = r"(?i)\s*+(?:rule\s++)?(b[0-9]++/s[0-9]*+(?::\S++)?)\s*+"
_END_OF_RULE = r"\s\(|[;)]|,\s++(?![0-9Ss])|\s-\s|\.(?:\s|$)"
_LIFE_IN_WORDS = r"(?i)(?:(?:conway\S*|standard|normal|classic|default|game of|life|rules)\s*+)++"
_LONGEST_RULE_NAME = 3  # "Life without Death" has so many words.
_TWO_INTEGERS = re.compile(r"([-+]?[0-9]++)[ \t,]++([-+]?[0-9]++)")

# Golly reads what lies beyond the first 10,000 bytes of a line as another line, and so as cells.
LONGEST_LINE = 2000


@dataclass
class Metadata:
    """What a reader learns besides the cells. It fills this in as it goes."""

    new_rule: str | None = None
    """What the user has given as the rule, in place of the file's."""
    alive: str | None = None
    """The mark that the user has named as the live one, for a grid that does not make it plain."""
    folder: Path | None = None
    """The file's folder, in which its rule table may lie."""
    carried: str = ""
    """The text of a rule table that the file holds itself, on the lines where it stands."""
    position: Cell | None = None
    """Where the top-left corner of `box` lies, if the file says so."""
    box: Bounds | None = None
    """The whole extent of cells that were read from (0, 0) on, and have yet to be placed."""
    board: Bounds | None = None
    """The rectangle that the file draws, or that its header gives if that has a margin."""
    marks: tuple[str, str, str] | None = None
    """The separator, the dead mark and the live mark of a plaintext picture."""
    doubt_of_size: str | None = None
    """Why the file can't serve as a board, although its live cells are plain."""
    rule_text: str = ""
    generation: int = 0
    name: str | None = None
    comments: list[str] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    """Lines that are neither comments nor data, such as a title. They may name the rule."""
    unread: list[str] = field(default_factory=list)
    """Phrases for what the file holds besides this pattern, and would lose if overwritten."""
    skipped: list[str] = field(default_factory=list)
    """Those of `unread` that the user is told of, once the file is sure to load."""

    @property
    def override(self) -> Rule | None:
        """The user's rule. It may name a table that is in the file, or beside it."""
        if self.new_rule is None:
            return None
        return parse_rule(self.new_rule, carried=self.carried, beside=self.folder)

    def rule_named(self, text: str) -> Rule:
        return rule_named(text, carried=self.carried, beside=self.folder)

    def stated_rule(self) -> Rule:
        """Return the file's own rule, which decides how its cells are read."""
        if not self.rule_text.strip():
            return self.override or LIFE
        try:
            return self.rule_named(self.rule_text)
        except RuleError:
            if not (override := self.override):
                raise
            return override

    def state_count(self) -> int:
        return self.stated_rule().states.count

    def comment(self, tag: str, text: str) -> None:
        """Keep a `#` line that means nothing special in its format."""
        if tag == "N" and self.name is None:
            self.name = text.strip() or None
        else:
            self.comments.append(_AUTHOR + text if tag == "O" and text.strip() else text)

    def plain_comment(self, line: str) -> None:
        """Keep a line that opens with #, ! or //, where a format leaves its meaning open."""
        if line.lower().startswith("!name:"):
            tag, text = "N", line.partition(":")[2]
        elif re.match(r"#(?:[CDNORr][ \t]|[Rr][BbSs]?[0-9])", line):
            tag, text = split_tag(line)
        else:
            tag, text = "", re.sub("^(?:#|!|//) ?", "", line)
        if tag in ("R", "r") and ("/" in text or is_rule(text, self.folder)):
            self.rule_text = text
        elif tag == "N" or not self.take_fact(text.strip()):
            self.comment(tag, text)

    def take_fact(self, line: str) -> bool:
        """Take in a line such as `Rule: B36/S23` or `Generation: 7`, and say whether it is one."""
        if line.lower().startswith("rule") and (rule := _rule_named_in(line)):
            self.rule_text = self._only_rule([self.rule_text, rule] if self.rule_text else [rule])
            return True
        if line == OPEN_EDGES:
            self.comments.append(line)
            return True
        if not (fact := re.fullmatch(_FACT, line.rstrip())):
            return False
        key, value = fact[1].lower(), fact[2]
        if key == "generation" and value.isascii() and value.isdigit():
            self.generation = parse_integer(value, "the generation")
            return True
        if key == "position" and (position := parse_position(value)):
            self.position = position
            return True
        return False

    def skip(self, what: str, lines: Sequence[str] = ()) -> None:
        """Note a part of the file that holds none of the pattern's cells."""
        self.skipped.append(what)
        self.unread.append(what)
        self.prose += lines

    def find_rule_in_text(self) -> None:
        """Use the rule that a comment or a title names, if the file has no other."""
        if not self.rule_text.strip():
            named = _rules_named_in([self.name or "", *self.comments, *self.prose])
            self.rule_text = self._only_rule(named) if named else ""

    def _only_rule(self, named: list[str]) -> str:
        first, *others = named
        for other in others:
            if not self.override and self.rule_named(other) != self.rule_named(first):
                raise FormatError(
                    f"the text names two rules, {quoted(first)} and {quoted(other)}: "
                    "choose one with --rule (rule= in Python)"
                )
        return first

    def pattern_data(self, cells: Cells) -> PatternData:
        """Put the cells together with the rest, and warn of whatever is lost."""
        self.find_rule_in_text()
        rule = self.stated_rule()
        own_grid = rule.grid if self.rule_text.strip() else None
        if self.carried and not (rule.states.are_numbers or self.override):
            self.skip("a rule table that the pattern does not use")
        if override := self.override:
            cells, rule = under_new_rule(cells, rule, override), override
        cells = self._placed(cells, rule, own_grid)
        board = None if rule.grid or own_grid else self.board  # A grid takes the place of a board.
        return PatternData(cells, rule, self.generation, self.name, tuple(self.comments), board)

    def _placed(self, cells: Cells, rule: Rule, own_grid: Grid | None) -> Cells:
        """Clip the cells to the file's own grid, as Golly does. Another grid must hold them all."""
        box, corner = self.box, self.position
        if box and not corner and own_grid and rule.grid in (own_grid, None):
            corner = corner_on_grid(box.width, box.height, own_grid)
        if box and corner:
            cells, box = cells.shift(*corner), None
        if rule.grid == own_grid:
            inside = within_grid(cells, rule)
            if dropped := cells.population - inside.population:
                self.skip(f"{counted(dropped, 'cell')} outside the grid of {rule}")
            return inside
        if box and cells.bounds:  # The size in an RLE's header may be too small.
            box = Bounds(
                0, 0, max(box.width, cells.bounds.right), max(box.height, cells.bounds.bottom)
            )
        return placed_on_grid(cells, rule, box)


def _rules_named_in(lines: Sequence[str]) -> list[str]:
    likely = (line for line in lines if "rule" in line.lower() or "/" in line)
    return list(filter(None, map(_rule_named_in, likely)))


def _rule_named_in(line: str) -> str | None:
    """Return what a line of text gives as the rule. It may be no valid one, and is then refused."""
    if alone := re.fullmatch(_RULE_ALONE, line):
        return alone[1]
    if not (key := re.search(_RULE_KEY, line)):
        return None
    text = key[1] or re.split(_END_OF_RULE, key[2] or "", maxsplit=1)[0]
    words = re.sub(" ?/ ?", "/", " ".join(text.split())).split()
    if not words or is_rule(text):
        return text.strip() or None
    if re.fullmatch(_LIFE_IN_WORDS, text):
        return str(LIFE)
    if re.search("[0-9]/|/[0-9]", words[0]):
        return words[0]
    # What remains is a name that we lack, or else a sentence: "Rule: lonely cells die out".
    is_a_name = key[1] or (len(words) <= _LONGEST_RULE_NAME and not line[: key.start()].strip())
    opens_with_rule = words[0].lower() != "life" and is_rule(words[0])
    return text if is_a_name or opens_with_rule else None


def is_rule(text: str, beside: Path | None = None) -> bool:
    try:
        rule_named(text, beside=beside)
    except RuleError:
        return False
    return True


def split_tag(line: str) -> tuple[str, str]:
    """Return the letter and the text of a line such as `#C text`. The letter may be missing."""
    match = _TAGGED.match(line)
    assert match, "the line starts with #"
    return match[1] or "", match[2]


def parse_position(text: str) -> tuple[int, int] | None:
    match = _TWO_INTEGERS.fullmatch(text.strip())
    return match and (parse_integer(match[1], "x"), parse_integer(match[2], "y"))


def parse_generation(text: str, line: int) -> int:
    if not re.fullmatch("[0-9]+", text := text.strip()):
        raise FormatError(f"a generation is a whole number, not {quoted(text)}", line=line)
    return parse_integer(text, "the generation")


def stated_lines(data: PatternData, tag: str, *, position: bool = True) -> Iterator[str]:
    """Yield the lines for `take_fact` that a pattern needs in order to run the same again."""
    # Life is spelt out where a comment would otherwise pass for the rule.
    if data.rule != LIFE or _rules_named_in("".join(comment_lines(data, "", "")).splitlines()):
        yield f"{tag}Rule: {data.rule}\n"
    if data.generation:
        yield f"{tag}Generation: {data.generation}\n"
    if position and data.rule.grid and (bounds := data.cells.bounds):
        yield f"{tag}Position: {bounds.x},{bounds.y}\n"


def comment_lines(data: PatternData, name_tag: str, comment_tag: str) -> Iterator[str]:
    """Yield the name and the comments as lines that no program will take for anything else."""
    if name := " ".join((data.name or "").splitlines()).strip():
        first, *rest = _safe_lines(name)
        yield f"{name_tag} {first}\n"
        yield from (f"{comment_tag} {line}\n" for line in rest)
    for comment in data.comments:
        for line in _safe_lines(comment):
            if line.startswith(_AUTHOR) and (author := line.removeprefix(_AUTHOR)).strip():
                yield f"!{line}\n" if comment_tag == "!" else f"#O {author}\n"
            else:
                yield f"{comment_tag} {line}\n" if line else f"{comment_tag}\n"


def _safe_lines(text: str) -> Iterator[str]:
    for line in text.splitlines() or [""]:
        safe = "\t".join(map(printable, line.split("\t")))
        yield from (safe[i : i + LONGEST_LINE] for i in range(0, len(safe) or 1, LONGEST_LINE))
