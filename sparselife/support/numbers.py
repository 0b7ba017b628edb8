"""Numbers of any size in the room that a caption has."""

from decimal import Decimal

_LONGEST_IN_FULL = 10**15


def brief(number: int) -> str:
    """1,234,567 or 1.235e+30. A population may be too large for a float."""
    return f"{number:,}" if abs(number) < _LONGEST_IN_FULL else f"{Decimal(number):.3e}"


def power_of_two(exponent: int) -> str:
    return str(1 << exponent) if exponent <= 12 else f"2^{exponent}"


def dot_size(level: int) -> str:
    return f"{power_of_two(level)} x {power_of_two(level)} cells"
