"""Generations and History beside bgolly: `python -m tests.benchmarks.states`.

Both sides run on one thread, and neither is charged for starting or for reading the pattern. Ours
includes handing the cells to the engine and back. bgolly takes the whole run as one step.
"""

import random
import tempfile
import timeit
import zipfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import sparselife as sl
from tests.benchmarks import runners
from tests.benchmarks.report import heading, mean, row, seconds, times
from tests.golly import PATTERNS
from tests.states import start_of

REPEATS = 3
COLLECTION = "Life/Signal-Circuitry/h-to-h-collection-26Aug2017.zip"


class Workload(NamedTuple):
    name: str
    rule: str
    source: int | str
    """The side of a soup, a pattern's name, or a file in Golly's collection."""
    generations: int


ON_THE_PLANE = [
    Workload("Brian's Brain, 128² soup", "/2/3", 128, 1024),
    Workload("Star Wars, 256² soup", "345/2/4", 256, 1024),
    Workload("Star Wars, Steeplechase", "345/2/4", "Generations/Steeplechase.mcl", 16_384),
    Workload("LifeHistory, acorn", "LifeHistory", "acorn", 5206),
    Workload("LifeHistory, 512² soup", "LifeHistory", 512, 2048),
    Workload("LifeHistory, Herschel conduits", "LifeHistory", COLLECTION, 1024),
]
ON_GRIDS = [
    Workload("Brian's Brain, 256² torus", "/2/3:T256,256", 256, 256),
    Workload("Star Wars, 256² Klein bottle", "345/2/4:K256*,256", 256, 256),
    Workload("LifeHistory, 256² torus", "LifeHistory:T256,256", 256, 256),
]


def bgolly(rule):
    algorithm = "RuleLoader" if "History" in rule else "Generations"
    return ["bgolly", "-a", algorithm, "-s", f"{PATTERNS.parent}/Rules/", "-M", 4000, "-q", "-q"]


def start_file(workload, folder):
    """Return a file with the workload's pattern, for bgolly to read."""
    source, path = workload.source, folder / "start.rle"
    if source == COLLECTION:
        with zipfile.ZipFile(PATTERNS / source) as archive:
            return archive.extract(f"{Path(source).stem}.rle", folder)
    if isinstance(source, int):
        chance, span = random.Random(0), range(-source // 2, source // 2)
        pattern = sl.Pattern((x, y) for y in span for x in span if chance.getrandbits(1))
    elif "/" in source:
        return PATTERNS / source
    else:
        pattern = sl.named(source)
    pattern.save(path)
    path.write_text(path.read_text().replace("B3/S23", workload.rule))
    return path


def golly_run(workload, path, generations, folder):
    """Return the best time, and the pattern that bgolly wrote, centred as a grid would be."""
    # With -i, bgolly would step over the edges of a grid.
    step = ["-i", generations] if generations and ":" not in workload.rule else []
    command = [*bgolly(workload.rule), "-m", generations, *step]
    best = min(runners.process([*command, path])[1] for _ in range(REPEATS))
    runners.process([*command, "-o", folder / "end.rle", path])
    lines = [line for line in (folder / "end.rle").read_text().splitlines() if line[:1] != "#"]
    corner = -workload.source // 2 if ":" in workload.rule else 0
    states = start_of({"rle": "\n".join([f"{corner} {corner}", *lines])})
    return best, sl.Pattern(states, rule=workload.rule)


def from_corner(pattern):
    """Return the states relative to their bounds, since bgolly writes no position."""
    left, top, _, _ = pattern.bounds
    return {(x - left, y - top): state for (x, y), state in pattern.states.items()}


def compare(workload, folder):
    """Print a row, and return how many times as fast we are."""
    path = start_file(workload, folder)
    loading, start = golly_run(workload, path, 0, folder)
    total, expected = golly_run(workload, path, workload.generations, folder)
    run = partial(start.advance, workload.generations, threads=1)
    assert from_corner(run()) == from_corner(expected), f"{workload.name}: the cells differ"
    ours, theirs = min(timeit.repeat(run, number=1, repeat=REPEATS)), total - loading
    generations = f"{workload.generations:,}"
    row(workload.name, generations, seconds(ours), seconds(theirs), times(theirs / ours))
    return theirs / ours


def main():
    if not runners.HAS_GOLLY:
        print("Left out: this needs bgolly.")
        return
    with tempfile.TemporaryDirectory() as folder:
        for title, workloads in ("On the plane", ON_THE_PLANE), ("On finite grids", ON_GRIDS):
            heading(title, "Work", "Generations", "Ours", "bgolly", "bgolly ÷ ours")
            ratios = [compare(workload, Path(folder)) for workload in workloads]
            row("Geometric mean", None, None, None, mean(ratios))


if __name__ == "__main__":
    main()
