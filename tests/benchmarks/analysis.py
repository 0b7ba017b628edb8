"""`analyze` beside the plain run of the same pattern, and beside a NumPy loop on a small torus.

    python -m tests.benchmarks.analysis

With SPARSELIFE_MEGAPATTERNS, the Demonoid's period is checked too.
"""

import os
import time
from pathlib import Path

import numpy as np

import sparselife as sl
from tests.benchmarks import report
from tests.benchmarks.research import check

LIDKA = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"
LIDKA_LIFESPAN, DEMONOID_PERIOD = 29_055, 438_852
BOARDS, SIDE = 100, 24
WALL_GENERATION, STRIP = 120_000, "B3/S23:P0,60000"


def best(job, repeats=5):
    """Return a job's result and its least CPU seconds."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        result = job()
        times.append(time.process_time() - began)
    return result, min(times)


def beside_run(name, pattern, generations, repeats, **options):
    _, run = best(lambda: pattern.advance(generations, threads=1), repeats)
    found, seconds = best(lambda: sl.analyze(pattern, threads=1, **options), repeats)
    check(generations in (found.lifespan, found.period), f"{name} is wrong")
    report.row(name, report.seconds(seconds), report.seconds(run), report.times(seconds / run))


def numpy_cycle(board):
    """Return the lifespan and the period, by keeping every generation in a dict."""
    seen = {}
    while (key := board.tobytes()) not in seen:
        seen[key] = len(seen)
        rows = board + np.roll(board, 1, 0) + np.roll(board, -1, 0)
        block = rows + np.roll(rows, 1, 1) + np.roll(rows, -1, 1)
        board = ((block == 3) | (block - board == 3)).astype(np.uint8)
    return seen[key], len(seen) - seen[key]


def small_tori():
    report.heading("the cycles of small tori", "Boards", "Ours", "NumPy", "NumPy ÷ ours")
    boards = np.random.default_rng(1).integers(0, 2, (BOARDS, SIDE, SIDE), np.uint8)
    patterns = [sl.from_board(board, rule=f"B3/S23:T{SIDE},{SIDE}") for board in boards]
    expected, theirs = best(lambda: list(map(numpy_cycle, boards)), 2)
    found, ours = best(lambda: list(map(sl.analyze, patterns)))
    check([(each.lifespan, each.period or 1) for each in found] == expected, "the cycles differ")
    name = f"{BOARDS} of {SIDE}×{SIDE}"
    report.row(name, report.seconds(ours), report.seconds(theirs), report.times(theirs / ours))


def gun_at_wall():
    report.heading(f"a gun in {STRIP}, whose gliders reach the wall", "Generation", "Seconds")
    gun = sl.named("gosper-glider-gun").replace(rule=STRIP)
    for generations in WALL_GENERATION - 1000, WALL_GENERATION + 10_000, 10**9:
        _, seconds = best(lambda n=generations: gun.advance(n, threads=1), 2)
        report.row(f"{generations:,}", report.seconds(seconds))


def main():
    report.heading("analyze beside advance", "Pattern", "analyze", "advance", "analyze ÷ advance")
    beside_run("Lidka", sl.loads(LIDKA), LIDKA_LIFESPAN, 5)
    if folder := os.environ.get("SPARSELIFE_MEGAPATTERNS"):
        ship = sl.load(Path(folder) / "0hd-demonoid-p438852.mc.gz")
        beside_run("Demonoid, with its period", ship, DEMONOID_PERIOD, 2, period=DEMONOID_PERIOD)
    small_tori()
    gun_at_wall()


if __name__ == "__main__":
    main()
