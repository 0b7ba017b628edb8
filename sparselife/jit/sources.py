"""Finds the source files that a kernel is made from, so that editing one recompiles the kernel."""

import hashlib
import re
from functools import cache
from importlib.resources import files

# A warm start can't afford to parse the sources. The linter allows only these forms of import.
_IMPORT = re.compile(
    r"^ *(?:from (sparselife[\w.]*) import (\([^)]*\)|.*)|import (sparselife\.[\w.]+))",
    re.MULTILINE,
)


def digest(*modules: str) -> bytes:
    """Return a hash of these modules' sources and of all that they import from this package."""
    sources = sorted(used_by(*modules).items())
    return hashlib.sha256(repr(sources).encode()).digest()


def used_by(*modules: str) -> dict[str, str]:
    """Return the source of each of these modules, and of each that they import, by module name."""
    if missing := [module for module in modules if _source(module) is None]:
        raise RuntimeError(
            f"the source of {missing[0]} is missing, so its cached machine code can't be checked: "
            "reinstall sparselife with its .py files"
        )
    found: dict[str, str] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in found and (source := _source(module)) is not None:
            found[module] = source
            pending += _imported_names(source)
    return found


@cache
def _imported_names(source: str) -> list[str]:
    """List each name that may be a module: `from a import b` gives both `a` and `a.b`."""
    found = []
    for package, names, module in _IMPORT.findall(source):
        # The top package only lists the public API, and would bring in every module.
        if package != "sparselife":
            found.append(package or module)
        found += (f"{package}.{name}" for name in re.findall(r"\b[a-z]\w*", names))
    return found


@cache
def _source(module: str) -> str | None:
    """Return the text of a module or of a package's `__init__`, or None if there is neither."""
    *folders, name = module.split(".")[1:]
    parent = files("sparselife").joinpath(*folders) if folders else files("sparselife")
    candidates = parent / f"{name}.py", parent / name / "__init__.py"
    return next((file.read_text("utf-8") for file in candidates if file.is_file()), None)
