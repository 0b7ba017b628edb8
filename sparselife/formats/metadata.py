"""What a file says besides its cells: the rule, the generation, a name and comments."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from sparselife.cells import Bounds, Cells
from sparselife.cells.layered import LayeredCells
from sparselife.errors import FormatError, RuleError, quoted, warn
from sparselife.limits import parse_integer
from sparselife.pattern_data import (
    PatternData,
    centred_on_grid,
    clipped,
    in_state_one,
    under_new_rule,
)
from sparselife.rules import LIFE, Rule, parse_rule
from sparselife.rules.states import HISTORY, MultiStateRule, is_history, parse_any_rule
from sparselife.support.text import printable

COMMENT_LINE = re.compile(r"^[ \t]*+(#.*+)", re.MULTILINE)

# A tag is one letter: `#Rotor of a gun` is a comment, though `#R23/36` and `#RB36/S23` are rules.
_TAGGED = re.compile(r"#(?:([A-Za-z])(?:[ \t]|$|(?=[-0-9])|(?<=[Rr])(?=[BbSs][0-9/]))| ?)(.*)")
_RULE_IN_PROSE = re.compile(r"\brule[ \t]*+[=:][ \t]*+(\S{1,200})", re.IGNORECASE)
_TWO_INTEGERS = re.compile(r"([-+]?[0-9]++)[ \t,]++([-+]?[0-9]++)")

# Rules that add marks to a two-state rule: odd states are alive, even ones dead.
_MARKED_RULE = re.compile(r"([^:]+?)(history|super)(:.*)?", re.IGNORECASE)
_STATES = {"history": len(HISTORY.after), "super": 26}
BOUNDARY_STATE = 6

# Golly reads what lies beyond the first 10,000 bytes of a line as another line, and so as cells.
_LONGEST_LINE = 2000


class StatedRule(NamedTuple):
    rule: Rule
    states: int
    """How many states the file may use, which is more than the rule has if marks are dropped."""

    @classmethod
    def of(cls, rule: Rule) -> "StatedRule":
        return cls(rule, len(rule.states.after) if isinstance(rule, MultiStateRule) else 2)


def parse_stated_rule(text: str, *, keep_states: bool = False) -> StatedRule:
    """Parse a file's rule. Super gives the two-state rule beneath, as History does by default."""
    match = _MARKED_RULE.fullmatch("".join(text.split()))
    if match and not (keep_states and match[2].lower() == "history"):
        return StatedRule(parse_rule(match[1] + (match[3] or "")), _STATES[match[2].lower()])
    return StatedRule.of(parse_any_rule(text) if text.strip() else LIFE)


@dataclass
class Metadata:
    """What a reader learns besides the cells. It fills this in as it goes."""

    override: Rule | None = None
    """The rule that the user wants in place of the file's."""
    alive: str | None = None
    """The mark that the user has named as the live one, for a grid that does not make it plain."""
    keep_states: bool = False
    """Whether the user has asked for the states of a History file."""
    box: Bounds | None = None
    """The extent of a source that gives no position, which may be centred on a bounded grid."""
    rule_text: str = ""
    generation: int = 0
    name: str | None = None
    comments: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Lines that are neither comments nor data, such as a title."""
    has_boundary_cells: bool = False

    def stated_rule(self) -> StatedRule:
        """Return the file's own rule, which decides how its cells are read."""
        if isinstance(self.override, MultiStateRule) and not self.rule_text.strip():
            return StatedRule.of(self.override.on(None))
        try:
            keep_states = self.keep_states or is_history(self.override)
            return parse_stated_rule(self.rule_text, keep_states=keep_states)
        except RuleError:
            if self.override is None:
                raise
            return StatedRule.of(self.override)

    def comment(self, tag: str, text: str) -> None:
        """Keep a `#` line that means nothing special in its format."""
        if tag == "N" and self.name is None:
            self.name = text.strip() or None
        else:
            self.comments.append(text)

    def forget_invalid_rule(self) -> None:
        """Drop a `#R` line that is no rule, since in a home-made file it is only a comment."""
        try:
            parse_stated_rule(self.rule_text)
        except RuleError:
            if "/" not in self.rule_text:
                self.rule_text = ""

    def warn_of_named_rule(self) -> None:
        """Warn if the file names a rule other than Life that will not be used."""
        stated = f"rule = {self.rule_text}"
        _warn_of_other_rule([stated, self.name or "", *self.comments, *self.skipped])

    def pattern_data(self, cells: Cells) -> PatternData:
        """Put the cells together with the rest, and warn of whatever is lost."""
        rule, states = self.stated_rule()
        if not isinstance(cells, LayeredCells):
            cells = in_state_one(cells, rule)
        if states > 2 and not isinstance(rule, MultiStateRule):
            message = f"read {quoted(self.rule_text.strip())} as {rule}, with odd states alive"
            if self.has_boundary_cells:
                message += "; state 6 killed its neighbours, so the pattern may evolve differently"
            if states == _STATES["history"] and not self.override:
                message += "; --keep-states, or keep_states=True, keeps every state"
            warn(message)
        if not (self.rule_text.strip() or self.override):
            self.warn_of_named_rule()
        if self.override:
            cells, rule = under_new_rule(cells, rule, self.override), self.override
        if self.box:
            cells = centred_on_grid(cells, self.box, rule)
        comments = tuple(self.comments)
        return PatternData(clipped(cells, rule), rule, self.generation, self.name, comments)


def _warn_of_other_rule(lines: list[str]) -> None:
    """Warn of a rule named in prose: a paste may lose a line break, and a picture has no header."""
    for text in _RULE_IN_PROSE.findall("\n".join(lines)):
        with suppress(RuleError):
            if parse_stated_rule(text).rule != LIFE:
                warn(f"the text names the rule {quoted(text)} where no rule is read; using Life")
                return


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


def comment_lines(data: PatternData, name_tag: str, comment_tag: str) -> Iterator[str]:
    """Yield the name and the comments as lines that no program will take for anything else."""
    if name := " ".join((data.name or "").splitlines()).strip():
        first, *rest = _safe_lines(name)
        yield f"{name_tag} {first}\n"
        yield from (f"{comment_tag} {line}\n" for line in rest)
    for comment in data.comments:
        for line in _safe_lines(comment):
            yield f"{comment_tag} {line}\n" if line else f"{comment_tag}\n"


def _safe_lines(text: str) -> Iterator[str]:
    for line in text.splitlines() or [""]:
        safe = "\t".join(map(printable, line.split("\t")))
        yield from (safe[i : i + _LONGEST_LINE] for i in range(0, len(safe) or 1, _LONGEST_LINE))
