"""Noticing that a sequence has begun to repeat, by Brent's method."""

from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Repeats(Generic[Value]):
    """Keeps one earlier value to compare with, and renews it each time the generation doubles.

    Sooner or later the saved value lies in the cycle and is kept for a whole period. So a cycle of
    any length is found with the memory of one value. Generations count from that of `start`.
    """

    def __init__(self, start: Value) -> None:
        self.saved, self.saved_at = start, 0

    def period(self, generation: int, value: Value) -> int | None:
        """Return how long ago the saved value was seen, if this one equals it."""
        if value == self.saved:
            return generation - self.saved_at
        self.renew(generation, lambda: value)
        return None

    def renew(self, generation: int, value: Callable[[], Value]) -> bool:
        """Save the present value if that is due, and say whether it was.

        This is for those who compare with `saved` in their own way, as to allow for a shift. The
        value is asked for only when it is saved, since an engine takes time to export its cells.
        """
        if generation < 2 * self.saved_at:
            return False
        self.saved, self.saved_at = value(), generation
        return True
