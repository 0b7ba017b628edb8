"""More than two states, beside bgolly: `python -m tests.benchmarks.states`.

Both sides run on one thread, and neither is charged for starting or for reading the pattern. Ours
includes handing the cells to the engine and back. bgolly takes the whole run as one step.
"""

import random
import tempfile
import time
import timeit
import zipfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import sparselife as sl
from sparselife.jit import loader
from tests.benchmarks import runners
from tests.benchmarks.report import heading, mean, row, seconds, times
from tests.golly import PATTERNS

REPEATS = 3
TURING = "Life/Signal-Circuitry/Turing-Machine-3-state.rle"
COLLECTION = "Life/Signal-Circuitry/h-to-h-collection-26Aug2017.zip"


class Workload(NamedTuple):
    name: str
    rule: str
    source: int | str
    """The side of a soup, a pattern's name, or a file in Golly's collection."""
    generations: int


ON_THE_PLANE = [
    Workload("WireWorld primes", "WireWorld", "WireWorld/primes.mc", 2**20),
    Workload("LifeHistory, Turing machine", "LifeHistory", TURING, 2**30),
    Workload("Sawfish, a Generations puffer", "Generations", "Generations/Sawfish.rle", 2**12),
    Workload("Star Wars, 200² soup", "345/2/4", 200, 2**11),
    Workload("Brian's Brain, 128² soup", "/2/3", 128, 2**10),
    Workload("LifeHistory, 512² soup", "LifeHistory", 512, 2**11),
    Workload("LifeHistory, Herschel conduits", "LifeHistory", COLLECTION, 2**10),
    Workload("Langton's loops", "table", "Loops/Langtons-Loops.rle", 2**30),
    Workload("Evoloop", "table", "Loops/Evoloop.rle", 2**14),
    Workload("Goucher's Codd replicator", "table", "Self-Rep/Codd/Goucher-replicator.mc.gz", 2**24),
    Workload("Devore's replicator", "table", "Self-Rep/Devore/Devore-rep.rle", 2**24),
]
ON_GRIDS = [
    Workload("Brian's Brain, 256² torus", "/2/3:T256,256", 256, 256),
    Workload("Star Wars, 256² Klein bottle", "345/2/4:K256*,256", 256, 256),
    Workload("LifeHistory, 256² torus", "LifeHistory:T256,256", 256, 256),
]


def bgolly(rule):
    algorithm = "Generations" if "/" in rule or rule == "Generations" else "RuleLoader"
    return ["bgolly", "-a", algorithm, "-s", f"{PATTERNS.parent}/Rules/", "-M", 4000, "-q", "-q"]


def start_file(workload, folder):
    """Return a file with the workload's pattern, for bgolly to read."""
    source, path = workload.source, folder / "start.rle"
    if source == COLLECTION:
        with zipfile.ZipFile(PATTERNS / source) as archive:
            return archive.extract(f"{Path(source).stem}.rle", folder)
    if isinstance(source, int):
        chance, span = random.Random(0), range(-source // 2, source // 2)
        cells = ((x, y) for y in span for x in span if chance.getrandbits(1))
        sl.Pattern(cells, rule=workload.rule).save(path)
    elif source == TURING:
        sl.load(PATTERNS / source, rule=workload.rule).save(path)
    else:
        return PATTERNS / source
    return path


def golly_run(workload, path, generation, folder):
    """Return the best time to reach a generation, and the pattern that bgolly wrote."""
    # With -i, bgolly would step over the edges of a grid.
    step = ["-i", workload.generations] if generation and ":" not in workload.rule else []
    command = [*bgolly(workload.rule), "-m", generation, *step]
    best = min(runners.process([*command, path])[1] for _ in range(REPEATS))
    runners.process([*command, "-o", folder / "end.mc", path])
    return best, sl.load(folder / "end.mc")


def warm_up(run):
    """Run until the rule has earned its compiled code, which later runs find in the cache."""
    began = time.perf_counter()
    while time.perf_counter() - began < 3 * loader.COMPILE_SECONDS:
        run()


def compare(workload, folder):
    """Print a row, and return how many times as fast we are."""
    path = start_file(workload, folder)
    start = sl.load(path)
    loading, _ = golly_run(workload, path, 0, folder)
    total, expected = golly_run(workload, path, start.generation + workload.generations, folder)
    run = partial(start.advance, workload.generations, threads=1)
    warm_up(run)
    assert run().states == expected.states, f"{workload.name}: the cells differ"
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
    gun = partial(sl.named("gosper-glider-gun").replace(rule="LifeHistory").advance, 10**30)
    print(f"\nThe Gosper gun in LifeHistory reaches 10^30 in {timeit.timeit(gun, number=1):.3f} s.")


if __name__ == "__main__":
    main()
