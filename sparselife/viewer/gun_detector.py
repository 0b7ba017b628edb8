"""Tells a gun from a pattern that spreads, so that the camera can stay with the gun."""

from itertools import islice

from sparselife.pattern import Pattern

_LEAST_POPULATION = 20  # fewer cells may come back by chance; no known gun in Life is smaller
_MOST_PROBES = 200


class GunDetector:
    """Takes a pattern for a gun once its first cells have gone, come back, and gained others."""

    def __init__(self, start: Pattern) -> None:
        self._population = start.population
        self._probes = list(islice(start, _MOST_PROBES))
        self._has_changed = False
        self._is_watching = start.population >= _LEAST_POPULATION

    def finds_gun_in(self, frame: Pattern) -> bool:
        """Say whether this frame shows that the pattern is a gun. It says so at most once."""
        if not self._is_watching:
            return False
        if not all(cell in frame for cell in self._probes):
            self._has_changed = True
        elif self._has_changed and frame.population > self._population:
            self._is_watching = False
        return not self._is_watching
