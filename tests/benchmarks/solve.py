"""Searching backwards, in CPU seconds: `python -m tests.benchmarks.solve [TIMEOUT]`.

A solver's luck changes its time tenfold, so each row asks its question in several forms, such as
a box turned both ways. The Gardens of Eden come from LifeWiki's collection, in the folder
that SPARSELIFE_CORPUS names.
"""

import os
import sys
import time
from functools import partial
from statistics import geometric_mean

import sparselife as sl
from tests.benchmarks.analysis_corpus import corpus_files
from tests.benchmarks.report import heading, row, seconds

TIMEOUT = 20


def orphan(pattern, timeout):
    return sl.is_orphan(pattern, timeout=timeout)


def earlier(board, generations, timeout):
    return sl.predecessor(board, generations, edges="wrap", timeout=timeout) is not None


def periodic(width, height, period, dx, dy, timeout):
    found = sl.find_periodic(width, height, period=period, displacement=(dx, dy), timeout=timeout)
    return found is not None


def torus(seed):
    """A random board six generations on, much as in Kaggle's reverse Game of Life."""
    soup = sl.random_soup(25, 25, density=0.4, seed=seed)
    return sl.next_board(soup.to_array((0, 0, 25, 25)), 6, edges="wrap")


def questions():
    """Yield the title of each row, and its forms as functions of a timeout."""

    def ships(width, height, period, dx, dy):
        boxes = [(width, height, dx, dy), (height, width, dy, dx)]
        return [
            partial(periodic, across, down, period, sign * right, sign * lower)
            for across, down, right, lower in boxes
            for sign in (1, -1)
        ]

    if "SPARSELIFE_CORPUS" in os.environ:
        files = corpus_files()
        # The sixth file names HighLife by mistake.
        gardens = [sl.loads(files[f"gardenofeden{n}.rle"], rule="Life") for n in (1, 4, 5, 6)]
        yield "Gardens of Eden 1, 4, 5 and 6", [partial(orphan, each) for each in gardens]
    yield "One generation back, 25×25 torus", [partial(earlier, torus(n), 1) for n in range(6)]
    yield "A c/2 ship in 9×7", ships(9, 7, 4, 2, 0)
    yield "A c/3 ship in 16×6", ships(16, 6, 3, 0, 1)
    boxes = (10, 10), (10, 9), (9, 10), (11, 10), (10, 11)
    yield "Period 3 in about 10×10", [partial(periodic, *box, 3, 0, 0) for box in boxes]
    yield "Two generations back, 25×25 torus", [partial(earlier, torus(0), 2)]
    yield "Period 5 in 7×7", [partial(periodic, 7, 7, 5, 0, 0)]


def cpu_seconds(question, timeout):
    """Return the time to the answer, which in every row is yes, or None if it did not come."""
    began = time.process_time()
    try:
        assert question(timeout)
    except sl.LimitError:
        return None
    return time.process_time() - began


def main(timeout=TIMEOUT):
    title = f"Searching backwards; no answer counts as {timeout:g} s"
    heading(title, "Question", "Answered", "Least", "Geometric mean", "Most")
    means = []
    for name, forms in questions():
        results = [cpu_seconds(form, timeout) for form in forms]
        times = [timeout if result is None else result for result in results]
        means.append(geometric_mean(times))
        answered = f"{len(results) - results.count(None)} of {len(results)}"
        row(name, answered, *map(seconds, (min(times), means[-1], max(times))))
    row("Geometric mean", None, None, seconds(geometric_mean(means)), None)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
