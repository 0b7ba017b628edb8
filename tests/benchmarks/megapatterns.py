"""Engineered patterns as whole commands, beside Golly: `python -m tests.benchmarks.megapatterns`.

SPARSELIFE_MEGAPATTERNS names the folder with the files, which are collected in the repository
das67333/gol_engines. An argument gives the number of runs to take the median of.
"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import sparselife as sl
from tests.benchmarks import runners
from tests.benchmarks.report import heading, mean, memory, process_time, row, seconds, times
from tests.benchmarks.runners import HAS_GOLLY, SPARSELIFE, in_turn, process

DEMONOID, DEMONOID_PERIOD = "0hd-demonoid-p438852.mc.gz", 438_852

# Each file runs for 2^n generations.
EXPONENTS = {
    DEMONOID: 16,
    "gemini.mc.gz": 16,
    "linear-propagator-p237228340.mc.gz": 24,
    "waterbear.mc.gz": 12,
    "centipede.mc.gz": 12,
    "pi.mc.gz": 30,
}


def compile_kernels(folder):
    """Fill the cache, as a first run would."""
    runners.sparselife("acorn", 1000, "tiles")
    runners.sparselife(folder / DEMONOID, 2**16, "hashlife")


def beside_golly(folder, repeats):
    columns = "auto", "Golly", "Golly ÷ ours", "MB: ours", "Golly"
    heading("Megapatterns, as whole commands", "Pattern", *columns)
    ratios = []
    for name, exponent in EXPONENTS.items():
        job = folder / name, 2**exponent
        peer = partial(runners.golly, *job, "HashLife") if HAS_GOLLY else None
        results = ours, golly = in_turn([partial(runners.sparselife, *job, "auto"), peer], repeats)
        ratios.append(golly and golly.process_seconds / ours.process_seconds)
        label = f"{name.removesuffix('.mc.gz')}, 2^{exponent}"
        row(label, *map(process_time, results), times(ratios[-1]), *map(memory, results))
    row("Geometric mean", None, None, mean(ratios), None, None)


def demonoid_returns(folder):
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "later.mc")
        command = ["run", folder / DEMONOID, "-g", DEMONOID_PERIOD, "--threads", 1, "-o", output]
        _, elapsed, megabytes = process([*SPARSELIFE, *command])
        start, end = sl.load(folder / DEMONOID), sl.load(output)
    shift = end.bounds.x - start.bounds.x, end.bounds.y - start.bounds.y
    if shift == (0, 0) or set(end) != set(start.shift(*shift)):
        raise SystemExit("the Demonoid did not come back")
    print(f"\nThe Demonoid is back, moved by {shift}, after {DEMONOID_PERIOD:,} generations:")
    print(f"{seconds(elapsed)} seconds and {megabytes:,.0f} MB.")


def main(repeats=3):
    if "SPARSELIFE_MEGAPATTERNS" not in os.environ:
        print("Left out: set SPARSELIFE_MEGAPATTERNS to the folder with the patterns.")
        return
    folder = Path(os.environ["SPARSELIFE_MEGAPATTERNS"])
    compile_kernels(folder)
    beside_golly(folder, repeats)
    demonoid_returns(folder)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
