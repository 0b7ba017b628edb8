"""Two large oscillators, and `find` beside lifelib's `match`.

    python -m tests.benchmarks.research

The oscillators need SPARSELIFE_CORPUS, and the comparison needs python-lifelib.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import sparselife as sl
from tests.benchmarks import report
from tests.benchmarks.analysis_corpus import corpus_files

OSCILLATORS = {"period7and8oscillators.rle": 56, "p61herschelloop1.rle": 61}
GENERATION, GLIDERS = 300_000, 10_000
REPEATS = 5

gun, glider = sl.named("gosper-glider-gun"), sl.named("glider")


def timed(job):
    """Return a job's result and its seconds."""
    began = time.perf_counter()
    return job(), time.perf_counter() - began


def check(condition, message):
    if not condition:
        raise SystemExit(message)


def oscillators(folder):
    report.heading("analyze, the whole command", "File", "Seconds", "Objects")
    files = corpus_files()
    for name, period in OSCILLATORS.items():
        (folder / name).write_bytes(files[name])
        command = [sys.executable, "-m", "sparselife", "analyze", folder / name, "--json"]
        runs = [timed(lambda c=command: subprocess.check_output(c)) for _ in range(REPEATS)]
        found = json.loads(runs[0][0])
        check(found["period"] == period and found["apgcode"], f"{name} is wrong")
        seconds = median(seconds for _, seconds in runs)
        report.row(name, report.seconds(seconds), sum(found["census"].values()))


def our_matches():
    pattern = gun.advance(GENERATION)
    matches, seconds = timed(lambda: list(pattern.find(glider)))
    return sorted(match.bounds[:2] for match in matches), seconds


def lifelib_matches():
    """Match the glider's 16 forms with a dead border, in a new tree that remembers nothing."""
    import lifelib

    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=1000)

    def convert(pattern):
        return tree.pattern(sl.dumps(pattern).partition("B3/S23\n")[2].replace("\n", ""))

    pattern = convert(gun)[GENERATION]
    forms = {form for phase in range(4) for form in glider.advance(phase).orientations()}
    forms = list(map(convert, forms))
    places, seconds = timed(
        lambda: [pattern.match(form, halo="3o$3o$3o!").coords().tolist() for form in forms]
    )
    return sorted((x, y) for found in places for x, y in found), seconds


def finding():
    report.heading("find the gliders of a Gosper gun", "Job", "Ours", "lifelib", "lifelib ÷ ours")
    runs = [our_matches() for _ in range(REPEATS)]
    corners, ours, theirs = runs[0][0], median(seconds for _, seconds in runs), None
    check(len(set(corners)) == GLIDERS, f"find gave {len(corners):,} gliders")
    if find_spec("lifelib"):
        runs = [lifelib_matches() for _ in range(REPEATS)]
        check(runs[0][0] == corners, "find and lifelib give different places")
        theirs = median(seconds for _, seconds in runs)
    ratio = report.times(theirs and theirs / ours)
    report.row(
        f"all at {GENERATION:,}", report.seconds(ours), theirs and report.seconds(theirs), ratio
    )

    far = gun.advance(10**30)
    first, seconds = timed(lambda: next(far.find(glider)))
    check(first <= far and sl.analyze(first).apgcode == "xq4_153", "the first match is no glider")
    report.row("the first at 10^30", report.seconds(seconds), None, None)


def main():
    if "SPARSELIFE_CORPUS" in os.environ:
        with tempfile.TemporaryDirectory() as folder:
            oscillators(Path(folder))
    finding()


if __name__ == "__main__":
    main()
