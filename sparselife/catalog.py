"""The bundled patterns, by name."""

import re
from pathlib import Path

from sparselife.errors import ArgumentError, quoted
from sparselife.pattern import Pattern, loads

# A wheel carries the folder inside the package; a checkout has it beside the package.
_PACKAGE = Path(__file__).parent
_FOLDER = (
    _PACKAGE / "patterns" if (_PACKAGE / "patterns").is_dir() else _PACKAGE.parent / "patterns"
)


def names() -> list[str]:
    """Return the names that `named` takes, in alphabetical order."""
    return sorted(path.stem for path in _FOLDER.glob("*.rle"))


def named(name: str) -> Pattern:
    """Return a bundled pattern. Case, spaces and punctuation in the name don't matter."""
    if found := find(name):
        return found
    raise ArgumentError(f"there is no bundled pattern {quoted(name)}{suggestion(name)}")


def find(name: str) -> Pattern | None:
    """Look a pattern up by its file's name, or else by the name inside, which a census shows."""
    key = _key(name)
    if known := next((known for known in names() if _key(known) == key), None):
        return _load(known)
    return next((found for found in map(_load, names()) if _key(found.name or "") == key), None)


def _load(name: str) -> Pattern:
    # As text, because decoding bytes would import a library that takes long to load.
    return loads((_FOLDER / f"{name}.rle").read_text("utf-8"))


def suggestion(name: str) -> str:
    """Return the end of a sentence that offers similar names, if there are any."""
    from difflib import get_close_matches

    key = _key(name)
    containing = [known for known in names() if len(key) > 2 and key in _key(known)]
    similar = dict.fromkeys([*get_close_matches(name.lower(), names(), cutoff=0.65), *containing])
    return f" (did you mean {' or '.join(list(similar)[:3])}?)" if similar else ""


def _key(name: str) -> str:
    return re.sub(r"[\s_'-]", "", name.lower())
