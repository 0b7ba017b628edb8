"""The files of MCell, Mirek Wójtowicz's program: lines that each open with a key, such as `#RULE`.

`#GAME` is the rule's family, and the `#L` lines together are the body of an RLE without its `!`.
`#BOARD` and `#WRAP` give a grid, on which the cells are centred as they are in Golly.
"""

import re
from collections import defaultdict

from sparselife.cells import Bounds, Cells
from sparselife.errors import FormatError, RuleError, quoted
from sparselife.formats import rle, runlength
from sparselife.formats.metadata import Metadata
from sparselife.formats.text import error_at, numbered_lines, second_pattern

_KEY = re.compile(r"#(MCELL|GAME|RULE|GOLLY|BOARD|WRAP|DIV|[DNL]|\w*+) ?(.*)", re.IGNORECASE)
_FAMILIES = "", "life", "generations"
_WIREWORLD = "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3"
"""This is how MCell's family "Rules table" spells WireWorld."""

_ALL_BUT_BODY = re.compile(r"(?im)^[ \t]*+(?:#L|#.*+)")
_UNKNOWN = re.compile(r"[a-j](?!\s*+[A-X])|[^0-9$.A-Xa-j \t\n]")
_AS_RLE = str.maketrans("abcdefghij", runlength.PREFIXES)


def read(text: str, metadata: Metadata) -> Cells:
    values = _read_keys(text, metadata)
    rule = _rule(values, metadata)
    metadata.rule_text = rule if ":" in rule else rule + _grid(values)
    cells = runlength.decode(_body(text, metadata))
    if bounds := cells.bounds:
        metadata.box = Bounds(0, 0, bounds.right, bounds.bottom)
        if _grid(values):
            metadata.position = -(bounds.width // 2), -(bounds.height // 2)
    return cells


def _read_keys(text: str, metadata: Metadata) -> defaultdict[str, str]:
    """Keep the comments, and return the value of each key, which may take several lines."""
    values: defaultdict[str, str] = defaultdict(str)
    for number, line in numbered_lines(text):
        if not (match := _KEY.match(line)):
            raise FormatError(f"a line opens with a key like #L, not {quoted(line)}", line=number)
        key, value = match[1].upper(), match[2]
        if key == "MCELL" and key in values:
            raise second_pattern(number)
        if key in ("", "D", "N"):
            metadata.comment("", value)
        elif key in ("MCELL", "GAME", "RULE", "GOLLY", "BOARD", "WRAP"):
            values[key] += value.strip()
        elif key == "DIV" and "#SYSTEM,act=1" in value:
            raise FormatError("MCell's diversities, such as noise, are not supported", line=number)
        elif key != "L":
            metadata.unread.append(f"the key {quoted(match[1])}")
    return values


def _rule(values: defaultdict[str, str], metadata: Metadata) -> str:
    if values["GOLLY"]:
        return values["GOLLY"]
    if values["RULE"].lower() in (_WIREWORLD, "wireworld"):
        return "WireWorld"
    if values["GAME"].lower() in _FAMILIES:
        return values["RULE"] or "Life"
    if metadata.override:
        return metadata.override.name
    raise RuleError(f"MCell's family of rules {quoted(values['GAME'])} is not supported")


def _grid(values: defaultdict[str, str]) -> str:
    if not values["BOARD"]:
        return ""
    size = re.fullmatch(r"([0-9]++) *+[xX] *+([0-9]++)", values["BOARD"])
    if not size or values["WRAP"] not in ("", "0", "1"):
        raise FormatError("a board reads like `#BOARD 60x40`, with `#WRAP 0` or `#WRAP 1`")
    return f":{'T' if values['WRAP'] == '1' else 'P'}{size[1]},{size[2]}"


def _body(text: str, metadata: Metadata) -> str:
    """Blank all else, so that an error can point at its place, and spell states as RLE does."""
    text = _ALL_BUT_BODY.sub(lambda match: " " * len(match[0]), text).rstrip().removesuffix("!")
    if unknown := _UNKNOWN.search(text):
        raise error_at(text, unknown.start(), f"{quoted(unknown[0])} is no state: they are . and A")
    if text[-1:].isdigit():
        raise error_at(text, len(text) - 1, "the data ends in a count: it was cut short")
    if metadata.state_count() == 2:  # MCell then has states only to colour live cells by age.
        text = re.sub("[B-X]", "A", re.sub("[a-j]", " ", text))
    return rle.checked_body(text.translate(_AS_RLE), 0, len(text), metadata)
