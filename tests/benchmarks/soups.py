"""The soup search: `python -m tests.benchmarks.soups [SOUPS]`.

With `memory` for SOUPS, it watches the memory over ten million soups instead.

For the code of a CPU with AVX2 only, set NUMBA_CPU_NAME=znver3 and
NUMBA_CPU_FEATURES=+avx2,+bmi,+bmi2,+lzcnt,+popcnt.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time

import psutil

import sparselife as sl

SOUPS = 500_000
OTHER_SEARCHES = [
    ("--symmetry", "D2_+1", 50_000),
    ("--symmetry", "D8_1", 50_000),
    ("--rule", "B36/S23", 50_000),
    ("--rule", "B3678/S34678", 20_000),
]
COLLISIONS = 50_000


def search(soups, *options, jobs=1, **environment):
    """Return the result of the whole command, and its seconds with start-up and lifespans."""
    command = [sys.executable, "-m", "sparselife", "search", "--seed", "benchmark", "--json"]
    command += ["--soups", str(soups), "--jobs", str(jobs), *options]
    began = time.perf_counter()
    output = subprocess.check_output(command, env=os.environ | environment)
    return json.loads(output), time.perf_counter() - began


def life(soups):
    (alone, one), (shared, two) = (search(soups, jobs=jobs) for jobs in (1, 2))
    if alone != shared:
        raise SystemExit("two jobs gave another result")
    print(f"Life, {soups:,} soups, {sum(alone['census'].values()):,} objects")
    print(f"  one job    {soups / one:7,.0f} soups a second")
    print(f"  two jobs   {soups / two:7,.0f} soups a second, {one / two:.2f} times as many")


def other_searches():
    for option, value, soups in OTHER_SEARCHES:
        result, seconds = search(soups, option, value)
        rate, unsettled = soups / seconds, len(result["unsettled"])
        print(f"{value:12} {rate:7,.0f} soups a second, {unsettled} unsettled")


def small_search():
    """Time 100 soups with an empty kernel cache, and then the best of five more runs."""
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (search(100, SPARSELIFE_CACHE_DIR=cache)[1] for _ in range(6))
    print(f"100 soups: {first:.2f} s at first use, then {min(later):.3f} s")


def three_gliders(count):
    """Return gliders that head for one place from three of the four directions."""
    generator = random.Random(0)
    phases = [sl.Pattern(sl.named("glider").advance(phase)) for phase in range(4)]
    dx, dy = sl.analyze(phases[0]).displacement

    def glider(turns):
        x, y = (generator.randint(5, 12) for _ in range(2))
        return generator.choice(phases).shift(-dx * x, -dy * y).rotate(turns)

    turns = (generator.sample(range(4), 3) for _ in range(count))
    return [glider(a) | glider(b) | glider(c) for a, b, c in turns]


def collisions():
    patterns = three_gliders(COLLISIONS)
    began = time.perf_counter()
    censuses = list(sl.census(patterns))
    middle = time.perf_counter()
    analyzed = [sl.analyze(pattern).census for pattern in patterns[-300:]]
    ours, theirs = COLLISIONS / (middle - began), 300 / (time.perf_counter() - middle)
    if censuses[-300:] != analyzed:
        raise SystemExit("census and analyze differ")
    print(f"three gliders: census does {ours:,.0f} a second, analyze {theirs:,.0f}")


def memory(soups):
    """Print the resident memory after each tenth of a search in this process."""
    due = 0

    def note(done):
        nonlocal due
        if done >= due:
            print(
                f"{done:12,} soups  {psutil.Process().memory_info().rss / 1e6:4.0f} MB", flush=True
            )
            due += soups // 10

    sl.search_soups(soups, seed="benchmark", on_progress=note)


def main(soups=SOUPS):
    search(20_000)  # fills the kernel cache
    life(soups)
    other_searches()
    collisions()
    small_search()


if __name__ == "__main__":
    if sys.argv[1:] == ["memory"]:
        memory(10_000_000)
    else:
        main(*map(int, sys.argv[1:]))
