"""Soups a second, on one core and on two: `python -m tests.benchmarks.soups [SOUPS]`."""

import json
import subprocess
import sys
import time

SOUPS = 50_000


def search(soups, jobs):
    """The result of the whole command, and its seconds, start-up and exact lifespans included."""
    command = [sys.executable, "-m", "sparselife", "search", "--seed", "benchmark", "--json"]
    began = time.perf_counter()
    output = subprocess.check_output([*command, "--soups", str(soups), "--jobs", str(jobs)])
    return json.loads(output), time.perf_counter() - began


def main(soups=SOUPS):
    search(1, jobs=1)  # fills the kernel cache
    (alone, one), (shared, two) = (search(soups, jobs) for jobs in (1, 2))
    if alone != shared:
        raise SystemExit("one job and two gave different results")
    print(f"{soups:,} soups, {sum(alone['census'].values()):,} objects")
    print(f"one core   {soups / one:7,.0f} soups a second")
    print(f"two cores  {soups / two:7,.0f} soups a second, {one / two:.2f} times as many")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
