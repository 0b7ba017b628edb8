"""A pattern's facts, for people and as JSON."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from sparselife.cells import Bounds
from sparselife.pattern import Pattern, to_data
from sparselife.pictures import terminal
from sparselife.support import clock
from sparselife.support.text import printable

_MOST_STATES_LISTED = 6
_FRAMES_AHEAD = 1000
_SECONDS_AHEAD = 1


def facts(pattern: Pattern) -> dict[str, Any]:
    return {
        "generation": pattern.generation,
        "population": pattern.population,
        "bounds": pattern.bounds._asdict() if pattern.bounds else None,
        "rule": pattern.rule,
        **({"states": pattern.state_counts} if _has_states(pattern) else {}),
    }


def rows(pattern: Pattern) -> dict[str, str]:
    return {
        **({"name": pattern.name} if pattern.name else {}),
        "rule": pattern.rule,
        "generation": f"{pattern.generation:,}",
        "population": f"{pattern.population:,}",
        **({"states": _state_counts(pattern)} if _has_states(pattern) else {}),
        "bounds": in_words(pattern.bounds),
    }


def in_words(box: Bounds | None) -> str:
    return f"{box.width:,} x {box.height:,} at ({box.x}, {box.y})" if box else "none"


def _has_states(pattern: Pattern) -> bool:
    return not to_data(pattern).rule.has_two_states


def _state_counts(pattern: Pattern) -> str:
    """List the cells in each state, and add up the highest states if there are many."""
    counts = list(pattern.state_counts.items())
    parts = [f"{count:,} in state {state}" for state, count in counts[:_MOST_STATES_LISTED]]
    if higher := sum(count for _, count in counts[_MOST_STATES_LISTED:]):
        parts.append(f"{higher:,} in higher states")
    return "; ".join(parts) or "none"


def table(rows: dict[str, str]) -> str:
    width = max(map(len, rows))
    return "\n".join(f"{label:<{width}}  {printable(value)}" for label, value in rows.items())


def with_picture(rows: dict[str, str], pattern: Pattern) -> str:
    """Return the table and, below it, the bulk of the pattern in the rest of the terminal."""
    if not pattern.bounds:
        return table(rows)
    data, room = to_data(pattern), terminal.terminal_size(reserved_lines=len(rows) + 3)
    picture = terminal.picture(data, *room, fit="bulk")
    return f"{table(rows)}\n\n{picture}"


def film(frames: Iterator[Pattern]) -> Iterator[str]:
    """Yield a heading and a picture for each frame, all in one window so that motion shows.

    To choose the window, frames are computed a little ahead. It grows only if a longer run
    leaves it, and the heading then says so.
    """
    room = terminal.terminal_size(reserved_lines=3)
    window = shown = None
    while batch := _next_frames(frames):
        first = to_data(batch[0])
        boxes = [window, first.board, *(frame.bounds for frame in batch)]
        window = reduce(Bounds.union, filter(None, boxes)) if any(boxes) else None
        for frame in batch:
            heading = f"generation {frame.generation:,}, population {frame.population:,}"
            if shown and window != shown:
                heading += " (the view is wider from here on)"
            shown = window
            picture = terminal.picture(to_data(frame), *room, window=window)
            yield f"{heading}\n{picture}\n"


def _next_frames(frames: Iterator[Pattern]) -> list[Pattern]:
    batch, began = [], clock.now()
    for frame in frames:
        batch.append(frame)
        if len(batch) > _FRAMES_AHEAD or clock.now() - began > _SECONDS_AHEAD:
            break
    return batch


def census_table(census: Mapping[str, int], rule: str) -> str:
    """Return a line for each object: its count, its name if it has one, and its apgcode."""
    from sparselife.analysis.names import object_name

    names = {code: object_name(code, rule=rule) or "" for code in census}
    digits, width = len(f"{max(census.values()):,}"), max(map(len, names.values()))
    return "\n".join(
        f"{count:>{digits},}  {names[code]:<{width + 2 if width else 0}}{printable(code)}"
        for code, count in census.items()
    )
