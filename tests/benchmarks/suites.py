"""The suites. Each takes a scratch folder and the number of repeats, and prints a table."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache, partial

from tests.benchmarks import runners, workloads
from tests.benchmarks.report import (
    engine_time,
    heading,
    mean,
    memory,
    process_time,
    row,
    seconds,
    speedup,
    times,
)
from tests.benchmarks.runners import HAS_GOLLY, HAS_LIFELIB, SPARSELIFE, Result, in_turn, process

ROUNDS_FOR_SHORT_RUNS = 5


def _jobs(suite, folder):
    for workload in suite:
        if workload.is_available:
            yield workload, (workload.file(folder), workload.generations)


def _against_quicklife(title, suite, folder, repeats):
    columns = "tiles", "2 threads", "QuickLife", "QuickLife ÷ tiles", "1 ÷ 2 threads"
    heading(title, "Workload", *columns, "Process: ours", "Golly")
    ratios = []
    for workload, job in _jobs(suite, folder):
        ours = [partial(runners.sparselife, *job, "tiles", threads) for threads in (1, 2)]
        peer = partial(runners.golly, *job, "QuickLife") if HAS_GOLLY else None
        one, two, golly = in_turn([*ours, peer], repeats)
        ratios.append(speedup(one, golly))
        gains = times(ratios[-1]), times(speedup(two, one))
        row(
            workload, *map(engine_time, (one, two, golly)), *gains, *map(process_time, (one, golly))
        )
    row("Geometric mean", None, None, None, mean(ratios), None, None, None)


def tiles(folder, repeats):
    _against_quicklife("tiles", workloads.TILES, folder, repeats)


def rules(folder, repeats):
    _against_quicklife("tiles under other rules", workloads.RULES, folder, repeats)


def hashlife(folder, repeats):
    columns = "hashlife", "Golly", "lifelib", "Golly ÷ ours", "lifelib ÷ ours"
    heading("hashlife", "Workload", *columns, "MB: ours", "Golly", "Process: ours", "Golly")
    ratios = []
    for workload, job in _jobs(workloads.HASHLIFE, folder):
        results = ours, golly, lifelib = in_turn(
            [
                partial(runners.sparselife, *job, "hashlife"),
                partial(runners.golly, *job, "HashLife") if HAS_GOLLY else None,
                partial(runners.lifelib, *job, folder) if HAS_LIFELIB else None,
            ],
            repeats,
        )
        ratios.append((speedup(ours, golly), speedup(ours, lifelib)))
        whole = *map(memory, (ours, golly)), *map(process_time, (ours, golly))
        row(workload, *map(engine_time, results), *map(times, ratios[-1]), *whole)
    row("Geometric mean", *[None] * 3, *map(mean, zip(*ratios, strict=True)), *[None] * 4)


def dense(folder, repeats):
    columns = "dense", "2 threads", "NumPy", "QuickLife", "NumPy ÷ 1 thread", "÷ 2 threads"
    heading("dense", "Workload", *columns, "QuickLife ÷ 1 thread")
    for workload, job in _jobs(workloads.DENSE, folder):
        ours = [partial(runners.sparselife, *job, "dense", threads) for threads in (1, 2)]
        # These peers are slow, so they run once. For a long run on a grid, Golly needs minutes.
        is_short = workload.generations <= 1000
        peer = (
            cache(partial(runners.golly_on_grid, *job, folder)) if HAS_GOLLY and is_short else None
        )
        sums = cache(partial(runners.numpy, *job))
        results = one, two, numpy, golly = in_turn([*ours, sums, peer], repeats)
        ratios = speedup(one, numpy), speedup(two, numpy), speedup(one, golly)
        row(workload, *map(engine_time, results), *map(times, ratios))


def auto(folder, repeats):
    heading("auto", "Workload", "auto", "Best engine", "Its time", "auto ÷ best")
    suite = [*workloads.TILES, *workloads.RULES, *workloads.HASHLIFE, *workloads.DENSE]
    for workload, job in _jobs(suite, folder):
        # An engine that takes far longer than auto is not the best one, and may never finish.
        timeout = 1 + 1.5 * runners.sparselife(*job, "auto").process_seconds
        rivals = []
        for engine in ["dense"] if ":" in workload.rule else ["tiles", "hashlife"]:
            with suppress(runners.TooSlowError):
                runners.sparselife(*job, engine, timeout=timeout)
                rivals.append(engine)
        named = [partial(runners.sparselife, *job, engine) for engine in ("auto", *rivals)]
        chosen, *others = in_turn(named, repeats)
        best, name = min(zip(others, rivals, strict=True), default=(None, "none in time"))
        ratio = best and speedup(best, chosen)
        row(workload, engine_time(chosen), name, engine_time(best), times(ratio))


def _timed(command, **options):
    _, elapsed, megabytes = process(command, **options)
    return Result(elapsed, elapsed, megabytes)


_EMPTY_APP = """
import typer
app = typer.Typer()
@app.command()
def run(name: str, generations: int = 1): pass
@app.command()
def other(): pass
app(["run", "glider"])
"""


def startup(folder, repeats):
    empty = partial(_timed, [sys.executable, "-c", _EMPTY_APP])
    with_numba = partial(_timed, [sys.executable, "-c", "import numba" + _EMPTY_APP])
    glider = [*SPARSELIFE, "run", "glider", "-g", 4]
    gun = [*SPARSELIFE, "run", "gosper-glider-gun", "-g", "1e9"]

    def first_use():
        cache = tempfile.mkdtemp(dir=folder)
        return _timed(gun, environment=os.environ | {"SPARSELIFE_CACHE_DIR": cache})

    heading("Whole process", "Command", "Seconds", "Yardstick", "Its seconds", "Ratio")
    many = ROUNDS_FOR_SHORT_RUNS * repeats
    for name, ours, yardstick, base, rounds in [
        ("`run glider -g 4`", partial(_timed, glider), "an empty Typer app", empty, many),
        (
            "`run gosper-glider-gun -g 1e9`",
            partial(_timed, gun),
            "+ `import numba`",
            with_numba,
            many,
        ),
        ("the same, first use", first_use, "+ `import numba`", with_numba, repeats),
    ]:
        mine, theirs = in_turn([ours, base], rounds)
        row(name, engine_time(mine), yardstick, engine_time(theirs), times(speedup(theirs, mine)))


def convert(folder, repeats):
    heading("Reading and writing RLE", "Soup", "`convert`", "bgolly", "Ours ÷ bgolly", "MB: ours")
    for side in (1295, 4096):  # a tenth of the cells, and all
        path, copy = workloads.Workload("", side, 0).file(folder), folder / "copy.rle"
        peer = ["bgolly", "-a", "QuickLife", "-m", 0, "-o", copy, path]
        ours, golly = in_turn(
            [
                partial(_timed, [*SPARSELIFE, "convert", path, copy]),
                partial(_timed, peer) if HAS_GOLLY else None,
            ],
            repeats,
        )
        ratio = golly and speedup(golly, ours)
        row(f"{side}²", seconds(ours.seconds), engine_time(golly), times(ratio), memory(ours))


def large_grid(folder, repeats):
    """Acorn's gliders reach the edges, where they turn into blocks."""
    path, generations = folder / "acorn.rle", 300_000
    process([*SPARSELIFE, "convert", "acorn", path, "--rule", "B3/S23:P100000,100000"])
    peer = partial(runners.golly_on_grid, path, generations, folder) if HAS_GOLLY else None
    results = in_turn([partial(runners.sparselife, path, generations, "auto"), peer], repeats)
    heading("A large grid, as whole commands", "Workload", "auto", "QuickLife")
    row(f"acorn on a 100,000² board, {generations:,}", *map(process_time, results))


def _script(module, _folder, _repeats):
    """Run a benchmark that is a program of its own, and chooses its own repeats."""
    print(f"\n## {module}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{module}"], check=True)


_SUITES = tiles, rules, hashlife, dense, auto, large_grid, startup, convert
_SCRIPTS = "megapatterns new_rules catalysts boards states soups "
_SCRIPTS += "analysis research files reading pictures player solve"

ALL = {suite.__name__: suite for suite in _SUITES} | {
    module: partial(_script, module) for module in _SCRIPTS.split()
}
