"""The file in which a search keeps its tally. It always covers the soups from 0 without a gap."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sparselife import limits
from sparselife.errors import ArgumentError, FormatError, quoted, warn
from sparselife.search.soups import SoupSeries
from sparselife.search.tally import LifespanBounds, Tally
from sparselife.support import files

FORMAT = "sparselife search checkpoint"
VERSIONS = 1, 2
"""Only C1 is written as version 1, since release 0.1.0 would resume any such file as C1."""
SECONDS_BETWEEN_SAVES = 1.0


@contextmanager
def saving(
    path: Path | None, soups: SoupSeries, latest: Tally
) -> Iterator[Callable[[Tally], None]]:
    """Give the function to call with each new tally. The last is saved however the search ends."""
    due, has_warned = 0.0, False

    def save_if_due(tally: Tally) -> None:
        nonlocal latest, due, has_warned
        latest = tally
        if path and time.monotonic() >= due:
            if (failure := _try_to_save(path, soups, tally)) and not has_warned:
                warn(f"{failure} The search goes on, and saves there as soon as it can")
                has_warned = True
            due = time.monotonic() + SECONDS_BETWEEN_SAVES

    try:
        yield save_if_due
    finally:
        if path and (failure := _try_to_save(path, soups, latest)):
            warn(f"{failure} It lacks the last soups, which a resumed search runs again")


def _try_to_save(path: Path, soups: SoupSeries, tally: Tally) -> str | None:
    """Return a sentence on why the file could not be written, or None if it was."""
    try:
        save(path, soups, tally)
    except PermissionError:  # Windows can't replace a file that another program has open.
        return f"could not update {path}: close it if another program has it open."
    except OSError as error:
        return f"could not update {path}: {error.strerror or error}."
    return None


def save(path: Path, soups: SoupSeries, tally: Tally) -> None:
    # The keys are spelled out, so that renaming a field can't change the stored format.
    content = {
        "format": FORMAT,
        "version": 1 if soups.symmetry == "C1" else 2,
        **_identity(soups),
        "soups": tally.soups,
        "census": tally.census,
        "samples": tally.samples,
        "unsettled": tally.unsettled,
        "growing": tally.growing,
        "unnamed": tally.unnamed,
        "contenders": [
            [entry.soup, entry.at_least, entry.at_most] for entry in tally.lifespan_bounds
        ],
    }
    with files.atomic_write(path) as file:
        file.write(json.dumps(content).encode() + b"\n")


def load(path: Path, soups: SoupSeries) -> Tally:
    """Return the tally so far, which is empty if there is no file yet."""
    files.check_rereadable(path)
    if not path.is_file() or not path.stat().st_size:
        return Tally()
    content = {"symmetry": "C1"} | _read(path)
    for key, wanted in _identity(soups).items():
        if content.get(key) != wanted:
            raise ArgumentError(
                f"{path} is the checkpoint of a search with the {key} {quoted(content.get(key))}, "
                f"not {quoted(wanted)}: use that {key} or another file"
            )
    try:
        return _tally(content)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise FormatError("the checkpoint is damaged: use another file", file=str(path)) from None


def _identity(soups: SoupSeries) -> dict[str, str]:
    """Return the stored keys that must match for a search to resume from a file."""
    return {"seed": soups.seed, "rule": soups.rule, "symmetry": soups.symmetry}


def _read(path: Path) -> dict[str, Any]:
    try:
        small = path.stat().st_size <= limits.MAX_FILE_BYTES
        content = json.loads(path.read_bytes()) if small else None
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise FormatError("not a search checkpoint: use another file", file=str(path))
    if content.get("version") not in VERSIONS:
        cause = f"the checkpoint has version {quoted(content.get('version'))}, not 1 or 2"
        raise FormatError(f"{cause}: resume it with the release that wrote it", file=str(path))
    return content


def _tally(content: dict[str, Any]) -> Tally:
    tally = Tally(
        content["soups"],
        Counter(dict(content["census"].items())),
        dict(content["samples"].items()),
        list(content["unsettled"]),
        [LifespanBounds(*entry) for entry in content["contenders"]],
        {code: list(indices) for code, indices in content.get("growing", {}).items()},
        list(content.get("unnamed", content["unsettled"])),
    )
    indices = [*tally.samples.values(), *tally.unsettled, *(c.soup for c in tally.lifespan_bounds)]
    indices += tally.unnamed
    indices += [index for growing in tally.growing.values() for index in growing]
    bounds = [bound for _, *pair in tally.lifespan_bounds for bound in pair]
    numbers = [tally.soups, *tally.census.values(), *indices, *bounds]
    if (
        not all(type(number) is int and number >= 0 for number in numbers)
        or any(index >= tally.soups for index in indices)
        or tally.samples.keys() != tally.census.keys()
    ):
        raise ValueError("the parts of the tally don't agree")
    return tally
