"""Decides whether a job is done in plain Python or with NumPy. Both give the same result."""

import sys

IMPORT_STEPS = 60_000
"""Importing NumPy takes as long as this many steps. A step is about a microsecond of Python."""
SETUP_STEPS = 2_000
"""The calls of NumPy that even the smallest job needs take as long as this many steps."""
LEVEL_STEPS = 100
"""Each level of a tree adds more calls, so a tall and narrow tree is better kept in lists."""


def repays_numpy(steps: int, levels: int = 0) -> bool:
    """Say whether a job that takes `steps` in plain Python would be done sooner with NumPy."""
    setup = SETUP_STEPS if "numpy" in sys.modules else IMPORT_STEPS
    return steps >= setup + LEVEL_STEPS * levels
