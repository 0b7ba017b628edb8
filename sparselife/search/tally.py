"""What a range of soups has left, and the checkpoint file in which a search keeps that.

Tallies add up to the same result however the range is cut. A checkpoint always covers the soups
from 0 without a gap.
"""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from sparselife import limits
from sparselife.errors import ArgumentError, FormatError, SparseLifeError, quoted, warn
from sparselife.rules import parse_rule
from sparselife.search.leftovers import Unsettled, settle
from sparselife.search.soups import SoupSeries
from sparselife.support import files

LONGEST_LIVED = 10
"""How many of the longest-lived soups are reported."""

_MOST_BOUNDS = 2000


class LifespanBounds(NamedTuple):
    """A soup that may be among the longest-lived, with bounds on its lifespan."""

    soup: int
    at_least: int
    at_most: int


@dataclass
class Tally:
    """The totals of a range of soups, each of which is known by its number."""

    soups: int = 0
    census: Counter[str] = field(default_factory=Counter)
    samples: dict[str, int] = field(default_factory=dict)
    """The first soup that left each object."""
    unsettled: list[int] = field(default_factory=list)
    lifespan_bounds: list[LifespanBounds] = field(default_factory=list)
    growing: dict[str, list[int]] = field(default_factory=dict)
    """The unsettled soups that have each yl code."""

    @property
    def min_lifespan(self) -> int:
        """A lifespan that each of the longest-lived soups is known to reach."""
        assured = nlargest(LONGEST_LIVED, (entry.at_least for entry in self.lifespan_bounds))
        return assured[-1] if len(assured) == LONGEST_LIVED else 0

    def add_objects(self, codes: Iterable[str], first_soup: int, times: int = 1) -> None:
        for code in codes:
            self.census[code] += times
            if first_soup < self.samples.setdefault(code, first_soup):
                self.samples[code] = first_soup

    def add_growth(self, codes: Iterable[str], soup: int) -> None:
        for code in codes:
            self.growing[code] = sorted([*self.growing.get(code, ()), soup])

    def __add__(self, later: "Tally") -> "Tally":
        """Return a new tally, so that Ctrl-C can't leave a batch half counted."""
        growing = {code: self.growing.get(code, []) + new for code, new in later.growing.items()}
        return Tally(
            self.soups + later.soups,
            self.census + later.census,
            later.samples | self.samples,
            self.unsettled + later.unsettled,
            self.lifespan_bounds + later.lifespan_bounds,
            self.growing | growing,
        )

    def prune(self, lifespan: Callable[[LifespanBounds], int]) -> None:
        """Drop the soups that can't be among the longest-lived, by their bounds where possible."""
        least = self.min_lifespan
        self.lifespan_bounds = [entry for entry in self.lifespan_bounds if entry.at_most >= least]
        if len(self.lifespan_bounds) > _MOST_BOUNDS:
            self.lifespan_bounds = self.longest_lived(lifespan)

    def refine_highest(self, lifespans: Callable[[list[LifespanBounds]], list[int]]) -> None:
        """Make the highest bounds exact in one call, which may work on several at once."""
        ranked = sorted(self.lifespan_bounds, key=_rank)
        vague = [entry for entry in ranked[:LONGEST_LIVED] if entry.at_least < entry.at_most]
        pairs = zip(vague, lifespans(vague), strict=True)
        exact = {entry.soup: LifespanBounds(entry.soup, age, age) for entry, age in pairs}
        self.lifespan_bounds = [exact.get(entry.soup, entry) for entry in ranked]

    def longest_lived(self, lifespan: Callable[[LifespanBounds], int]) -> list[LifespanBounds]:
        """Return the longest-lived soups in order, with exact lifespans. The earlier wins a tie.

        Lifespans are worked out from the highest bound down, until no bound can beat the last.
        """
        best: list[LifespanBounds] = []
        for entry in sorted(self.lifespan_bounds, key=_rank):
            if len(best) == LONGEST_LIVED and _rank(entry) > _rank(best[-1]):
                break
            exact = entry.at_most if entry.at_least == entry.at_most else lifespan(entry)
            best.append(LifespanBounds(entry.soup, exact, exact))
            best = sorted(best, key=_rank)[:LONGEST_LIVED]
        return best


def _rank(entry: LifespanBounds) -> tuple[int, int]:
    return -entry.at_most, entry.soup


# Checkpoints

FORMAT = "sparselife search checkpoint"
VERSION = 2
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
            warn(f"{failure} The last soups are not saved")


def _try_to_save(path: Path, soups: SoupSeries, tally: Tally) -> str | None:
    """Return a sentence on why the file could not be written, or None if it was."""
    try:
        # Another search may have taken the same file since this one began.
        if _stored(path, soups)[0].soups <= tally.soups:
            _save(path, soups, tally)
    except SparseLifeError:
        return f"could not update {path}: something else has been saved there."
    except PermissionError:  # Windows can't replace a file that another program has open.
        return f"could not update {path}: close it if another program has it open."
    except OSError as error:
        return f"could not update {path}: {error.strerror or error}."
    return None


def _save(path: Path, soups: SoupSeries, tally: Tally) -> None:
    """Write one JSON object, in which a soup is given by its number.

    `soups` says that those from 0 to one below it are counted. `unnamed` lists the unsettled soups
    whose yl codes are yet to be found, and `contenders` has the `LifespanBounds`. The keys are
    spelled out, so that renaming a field can't change the stored format.
    """
    content = {
        "format": FORMAT,
        "version": VERSION,
        **_identity(soups),
        "soups": tally.soups,
        "census": tally.census,
        "samples": tally.samples,
        "unsettled": tally.unsettled,
        "growing": tally.growing,
        "unnamed": [],
        "contenders": [
            [entry.soup, entry.at_least, entry.at_most] for entry in tally.lifespan_bounds
        ],
    }
    with files.atomic_write(path) as file:
        file.write(json.dumps(content).encode() + b"\n")


def load_checkpoint(path: Path, soups: SoupSeries) -> Tally:
    """Return the tally so far, which is empty if there is no file yet."""
    files.check_rereadable(path)
    tally, unnamed = _stored(path, soups)
    for index in unnamed:
        if isinstance(outcome := settle(soups.cells(index), parse_rule(soups.rule)), Unsettled):
            tally.add_growth(outcome.codes, index)
    return tally


def upgrade(content: dict[str, Any]) -> dict[str, Any]:
    """Fill in what version 1 may lack: its soups were C1, and it did not name their growth."""
    return {"symmetry": "C1", "growing": {}, "unnamed": content.get("unsettled")} | content


def _stored(path: Path, soups: SoupSeries) -> tuple[Tally, list[int]]:
    """Return the file's tally, and those unsettled soups whose yl codes it has yet to find."""
    if not path.is_file() or not path.stat().st_size:
        return Tally(), []
    content = upgrade(_read(path))
    for key, wanted in _identity(soups).items():
        if content.get(key) != wanted:
            raise ArgumentError(
                f"{path} is the checkpoint of a search with the {key} {quoted(content.get(key))}, "
                f"not {quoted(wanted)}: use that {key} or another file"
            )
    try:
        return _tally(content), list(content["unnamed"])
    except (AttributeError, KeyError, TypeError, ValueError):
        raise FormatError("the checkpoint is damaged: use another file", file=str(path)) from None


def _identity(soups: SoupSeries) -> dict[str, str]:
    """Return the stored keys that must match for a search to resume from a file."""
    rule = parse_rule(soups.rule).without_file  # A table may be edited, and keep its name.
    return {"seed": soups.seed, "rule": str(rule), "symmetry": soups.symmetry}


def _read(path: Path) -> dict[str, Any]:
    try:
        small = path.stat().st_size <= limits.MAX_FILE_BYTES
        content = json.loads(path.read_bytes()) if small else None
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise FormatError("not a search checkpoint: use another file", file=str(path))
    if content.get("version") not in range(1, VERSION + 1):
        cause = f"the checkpoint has version {quoted(content.get('version'))}, not 1 to {VERSION}"
        raise FormatError(f"{cause}: resume it with the release that wrote it", file=str(path))
    return content


def _tally(content: dict[str, Any]) -> Tally:
    tally = Tally(
        content["soups"],
        Counter(dict(content["census"].items())),
        dict(content["samples"].items()),
        list(content["unsettled"]),
        [LifespanBounds(*entry) for entry in content["contenders"]],
        {code: list(indices) for code, indices in content["growing"].items()},
    )
    indices = [*tally.samples.values(), *tally.unsettled, *(c.soup for c in tally.lifespan_bounds)]
    indices += chain(content["unnamed"], *tally.growing.values())
    bounds = [bound for _, *pair in tally.lifespan_bounds for bound in pair]
    numbers = [tally.soups, *tally.census.values(), *indices, *bounds]
    if (
        not all(type(number) is int and number >= 0 for number in numbers)
        or any(index >= tally.soups for index in indices)
        or tally.samples.keys() != tally.census.keys()
    ):
        raise ValueError("the parts of the tally don't agree")
    return tally
