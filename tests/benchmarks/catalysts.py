"""Small jobs a second, beside lifelib: `python -m tests.benchmarks.catalysts [REPEATS]`.

This is the loop of a catalyst search. It puts a block at 900 offsets from a Herschel, runs each
for 150 generations, and notes the population and whether the block is still there.
"""

import json
import sys
from statistics import median

from tests.benchmarks import report, runners

_LOOP = """
import json, time
{setup}
herschel, block = make("o$3o$obo$2bo!"), make("2o$2o!")

def trial(x, y):
    catalyst = block.shift(x, y)
    result = (herschel | catalyst).advance(150)
    return result.population, (catalyst - result).population == 0

warm_up()
began = time.perf_counter()
results = [trial(x, y) for x in range(-15, 15) for y in range(-15, 15)]
print(json.dumps([time.perf_counter() - began, results]))
"""
# Both load their code first. lifelib's tree stays fresh, since it would remember the results.
_SPARSELIFE = """
import sparselife
make = sparselife.loads
warm_up = lambda: make("3o!").advance(2, engine="tiles") and make("3o!").advance(150)
"""
_LIFELIB = """
import lifelib
make = lifelib.load_rules("b3s23").lifetree(n_layers=1).pattern
warm_up = lambda: make("3o!").advance(150)
"""


def run(setup):
    """Return the tries a second and their results, from a process of its own."""
    output, *_ = runners.process([sys.executable, "-c", _LOOP.format(setup=setup)], timeout=1800)
    seconds, results = json.loads(output.splitlines()[-1])
    return len(results) / seconds, results


def main(repeats=5):
    setups = [_SPARSELIFE, *[_LIFELIB] * runners.HAS_LIFELIB]
    runs = [[run(setup) for setup in setups] for _ in range(repeats)]
    if any(results != runs[0][0][1] for turn in runs for _, results in turn):
        raise SystemExit("the results differ")
    ours, *theirs = (median(rate for rate, _ in column) for column in zip(*runs, strict=True))
    report.heading("Catalyst loop, in tries a second", "sparselife", "lifelib", "Ours ÷ lifelib")
    peer = [f"{theirs[0]:,.0f}", report.times(ours / theirs[0])] if theirs else [None, None]
    report.row(f"{ours:,.0f}", *peer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
