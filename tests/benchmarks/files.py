"""Loading and saving beside bgolly, and how the cost of scattered cells grows with their number.

Run it as `python -m tests.benchmarks.files`. It also takes the files in SPARSELIFE_MEGAPATTERNS.
Our seconds leave out start-up, which is the imports. Golly's are those of its whole process.
"""

import json
import os
import sys
import tempfile
from math import isqrt
from pathlib import Path
from statistics import median

import numpy as np

from tests.benchmarks.report import heading, row, seconds, times
from tests.benchmarks.runners import HAS_GOLLY, SPARSELIFE, process

REPEATS = 5

_MEASURE = """
import json, resource, sys, time
import sparselife as sl, sparselife.formats.macrocell.reading, sparselife.formats.runlength.large

def timed(name, work, repeats=1):
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        costs[name] = min(costs.get(name, 1e9), time.perf_counter() - began)
    return result

costs = {}
sl.loads(b"o!")
pattern = timed("load", lambda: sl.load(sys.argv[1]))
costs["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
timed("save", lambda: pattern.save(sys.argv[2]))
x, y, width, height = pattern.bounds
half = timed("crop", lambda: pattern.crop((x, y, width // 2, height)), repeats=5)
moved = pattern.shift(3, 5)
union = timed("unite", lambda: pattern | moved, repeats=3)
assert sl.load(sys.argv[2]) == pattern and half | pattern == pattern
assert union.population == 2 * pattern.population - (pattern & moved).population
print(json.dumps(costs | {"population": pattern.population}))
"""


def ours(path, copy):
    runs = [json.loads(process([sys.executable, "-c", _MEASURE, path, copy])[0]) for _ in range(3)]
    return {name: median(run[name] for run in runs) for name in runs[0]}


def golly(path, *options):
    """Return the population, the seconds and the megabytes of a run of no generations."""
    algorithm = "HashLife" if ".mc" in path.name else "QuickLife"
    runs = [process(["bgolly", "-a", algorithm, "-m", 0, *options, path]) for _ in range(REPEATS)]
    outputs, durations, megabytes = zip(*runs, strict=True)
    population = int(outputs[0].rpartition("0: ")[2].split()[0].replace(",", ""))
    return population, median(durations), median(megabytes)


def scattered_file(folder, count, area_per_cell):
    """Write an RLE of random cells."""
    listing, path = folder / "cells.lif", folder / f"{count}-in-{area_per_cell}.rle"
    cells = np.random.default_rng(0).integers(0, isqrt(count * area_per_cell), (count, 2))
    np.savetxt(listing, cells, "%d", header="#Life 1.06", comments="")
    process([*SPARSELIFE, "convert", listing, path])
    return path


def beside_golly(paths, folder):
    columns = "Load", "Golly", "Ratio", "Save", "Golly's load and save", "Save / Golly's load"
    heading("Loading and saving (seconds)", "File", *columns, "MB", "Golly's MB")
    for path in paths:
        suffix = ".mc" if ".mc" in path.name else ".rle"
        own = ours(path, copy := folder / f"ours{suffix}")
        population, loading, megabytes = golly(path)
        _, both, _ = golly(path, "-o", folder / f"golly{suffix}")
        assert own["population"] == population == golly(copy)[0]
        loads = seconds(own["load"]), seconds(loading), times(own["load"] / loading)
        saves = seconds(own["save"]), seconds(both), times(own["save"] / loading)
        row(path.name, *loads, *saves, f"{own['megabytes']:.0f}", f"{megabytes:.0f}")


def growth(folder):
    operations = "load", "save", "crop", "unite"
    heading("A million scattered cells against a tenth of that", "One cell in", *operations)
    for power in (11, 30, 60):
        paths = (scattered_file(folder, count, 2**power) for count in (10**5, 10**6))
        few, many = (ours(path, folder / "copy.rle") for path in paths)
        row(f"2^{power}", *(times(many[name] / few[name]) for name in operations))


def within_budget(path):
    heading("`run --max-memory 100M`", "Pattern", "MB")
    for name, source in (("glider", "glider"), ("A million scattered cells", path)):
        options = "--engine", "hashlife", "--max-memory", "100M"
        runs = [process([*SPARSELIFE, "run", source, *options, "--json"]) for _ in range(2)]
        output, _, megabytes = runs[-1]  # the first run may have compiled the kernels
        if HAS_GOLLY and source == path:
            expected = process(["bgolly", "-m", 1, path])[0].split()[-1].replace(",", "")
            assert json.loads(output)["population"] == int(expected)
        row(name, f"{megabytes:.0f}")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        million = scattered_file(folder, 10**6, 2048)
        if HAS_GOLLY:
            macrocells = Path(os.environ.get("SPARSELIFE_MEGAPATTERNS", folder)).glob("*.mc*")
            beside_golly([million, *sorted(macrocells)], folder)
        within_budget(million)
        growth(folder)


if __name__ == "__main__":
    main()
