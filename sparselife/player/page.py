"""What `Pattern.play` returns, and how the files in `web/` become one page."""

import html
import json
import re
from os import PathLike
from pathlib import Path
from string import Template

from sparselife.errors import ArgumentError, quoted
from sparselife.pattern_data import PatternData
from sparselife.player.encoding import encode
from sparselife.support.files import atomic_write

THEMES = ("light", "dark")

_WEB = Path(__file__).with_name("web")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_DOC_COMMENT = re.compile(r"^ */\*\*.*?\*/\n", re.MULTILINE | re.DOTALL)

# The frame keeps players apart from each other, and its sandbox keeps them from the notebook.
# A viewer that does not trust a notebook drops the frame and the style, which uncovers the hint.
_IN_NOTEBOOK = Template(
    '<iframe title="A Life pattern to play" sandbox="allow-scripts" allow="clipboard-write *" '
    'style="display:block;box-sizing:border-box;width:100%;max-width:960px;height:480px;'
    'border:1px solid #8884;border-radius:10px" srcdoc="$page"></iframe>'
    "<style>p.sparselife-untrusted{display:none}</style>"
    '<p class="sparselife-untrusted">Run this cell or trust the notebook to see the player.</p>'
)


class Player:
    """A web page that plays a pattern. It needs no network, server or kernel."""

    def __init__(self, data: PatternData, theme: str) -> None:
        if not isinstance(theme, str) or theme not in THEMES:
            raise ArgumentError(f"there is no theme {quoted(theme)}: choose {' or '.join(THEMES)}")
        self._page = Template(_read("page.html")).substitute(
            theme=theme,
            style=_read("page.css"),
            script=joined_modules("main.js"),
            # Without "<", no name or comment can end the script element that holds it.
            pattern=json.dumps(encode(data)).replace("<", r"\u003c"),
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write an HTML file."""
        path = Path(path)
        if path.suffix.lower() not in (".html", ".htm"):
            raise ArgumentError(f"a player is a web page: end {quoted(path.name)} in .html")
        with atomic_write(path) as file:
            file.write(self._page.encode())

    def _repr_html_(self) -> str:
        return _IN_NOTEBOOK.substitute(page=html.escape(self._page))

    def __repr__(self) -> str:
        return "<Player: save it as an HTML file, or show it in a notebook>"


def joined_modules(*names: str) -> str:
    """The modules and all that they import as one module, each after its imports.

    A page in one file has nowhere to import from. So the import lines go, and the modules share
    one scope, in which a name that two of them define is a syntax error. The doc comments go too,
    since they would be a third of every page.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = _read(name)
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = _DOC_COMMENT.sub("", _IMPORT.sub("", source))

    for name in names:
        add(name)
    return "\n".join(sources.values())


def _read(name: str) -> str:
    return (_WEB / name).read_text("utf-8")
