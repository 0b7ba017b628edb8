"""What `Pattern.play` returns, and how the files in `web/` become one page."""

import html
import json
import re
import secrets
import sys
import zlib
from os import PathLike
from pathlib import Path
from string import Template

from sparselife.errors import ArgumentError, quoted
from sparselife.pattern_data import PatternData
from sparselife.player.encoding import encode_pattern, encode_rules
from sparselife.support.files import atomic_write

THEMES = ("auto", "light", "dark")

_WEB = Path(__file__).with_name("web")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_COMMENT = re.compile(r"^ *(?:/\*(?s:.*?)\*/|//.*)\n", re.MULTILINE)
_INDENT = re.compile(r"^\s+", re.MULTILINE)


class Player:
    """A web page that plays a pattern. It needs no network, server or kernel."""

    def __init__(self, data: PatternData, theme: str) -> None:
        if not isinstance(theme, str) or theme not in THEMES:
            raise ArgumentError(f"there is no theme {quoted(theme)}: choose auto, light or dark")
        pattern, rules = _as_script(encode_pattern(data)), _as_script(encode_rules(data.rule))
        self._id = f"{zlib.crc32((pattern + rules).encode()):08x}"
        self._page = Template(_read("page.html")).substitute(
            theme=theme,
            style=_read("page.css"),
            script=joined_modules("main.js"),
            id=self._id,
            pattern=pattern,
            rules=rules,
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write an HTML file."""
        path = Path(path)
        if path.suffix.lower() not in (".html", ".htm"):
            raise ArgumentError(f"a player is a web page: end {quoted(path.name)} in .html")
        with atomic_write(path) as file:
            file.write(self._page.encode())

    def _repr_html_(self) -> str:
        """Return a sandboxed frame, which keeps the player from the notebook and other players.

        A viewer that does not trust a notebook drops the frame, which uncovers a hint.
        """
        key = f"{self._id}-{_running_cell() or secrets.token_hex(8)}"
        return Template(_read("frame.html")).substitute(page=html.escape(self._page), key=key)

    def __repr__(self) -> str:
        return "<Player: save it as an HTML file, or show it in a notebook>"


def joined_modules(*names: str) -> str:
    """The modules and all that they import as one module, each after its imports.

    A page in one file has nowhere to import from. So the import lines go, and the modules share
    one scope, in which a name that two of them define is a syntax error.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = _read(name)
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = _IMPORT.sub("", source)

    for name in names:
        add(name)
    return "\n".join(sources.values())


def _read(name: str) -> str:
    """Return a file without its comments and indents, which would be half of every page."""
    return _INDENT.sub("", _COMMENT.sub("", (_WEB / name).read_text("utf-8")))


def _as_script(value: object) -> str:
    # Without "<", no name or comment can end the script element that holds it.
    return json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")


def _running_cell() -> str | None:
    """Name the notebook's cell that is running, so that its edits outlast running it again."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    return cell and f"{zlib.crc32(str(cell).encode()):08x}"
