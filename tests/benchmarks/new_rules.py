"""Trying many new rules, beside a bgolly process for each: `python -m tests.benchmarks.new_rules`.

Each rule differs from Life in one to six of Hensel's letters. The kernels that serve every rule
are loaded first, and the cache holds none for these rules.
"""

import random
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import sparselife as sl
from sparselife.rules import hensel
from tests.benchmarks import runners
from tests.benchmarks.report import heading, row, seconds, times

RULES, GENERATIONS, SOUPS = 300, 1000, 20
TAME_RULES = ["B3/S23-k", "B3-y/S23", "B3/S2-k3", "B3-k/S23", "B3/S23-e", "B3-c/S23"]


def near_life(chance):
    letters = [(count, letter) for count in range(1, 8) for letter in hensel.letters(count)]
    choices = [(half, *each) for half in "BS" for each in letters if half == "S" or each[0] > 1]
    life = {each for each in choices if each[1] == 3 or each[:2] == ("S", 2)}
    chosen = life ^ set(chance.sample(choices, chance.randint(1, 6)))

    def term(half, count):
        own = "".join(letter for letter in hensel.letters(count) if (half, count, letter) in chosen)
        return own and f"{count}{own}"

    return "/".join(half + "".join(term(half, count) for count in range(1, 8)) for half in "BS")


def timed(job):
    began = time.perf_counter()
    return job(), time.perf_counter() - began


def engines(path):
    chance, soup = random.Random(0), sl.random_soup(16, 16, seed=1)
    soup.replace(rule=TAME_RULES[0]).advance(GENERATIONS, engine="tiles")
    soup.save(path)
    command = ["bgolly", "-m", str(GENERATIONS), "-i", str(GENERATIONS)]
    ours, theirs = [], []
    for rule in (near_life(chance) for _ in range(RULES)):
        end, took = timed(lambda r=rule: soup.replace(rule=r).advance(GENERATIONS, threads=1))
        ours.append(took)
        path.write_text(sl.dumps(soup).replace("B3/S23", rule))
        output, took = timed(lambda: subprocess.check_output([*command, path], text=True))
        theirs.append(took)
        assert int(output.split()[-1].replace(",", "")) == end.population, rule
    heading(f"{RULES} new rules, ms for each", "", "Ours", "bgolly", "bgolly ÷ ours")
    for summary in mean, median:
        own, peer = 1000 * summary(ours), 1000 * summary(theirs)
        row(summary.__name__.title(), f"{own:.1f}", f"{peer:.1f}", times(peer / own))


def searches():
    heading(f"{SOUPS} soups in a new rule, once warm", "Rule", "Seconds")
    first, *others = TAME_RULES
    sl.search_soups(SOUPS, seed="a", rule=first)
    for rule in others:
        _, took = timed(lambda r=rule: sl.search_soups(SOUPS, seed="a", rule=r))
        row(rule, seconds(took))


def main():
    if runners.HAS_GOLLY:
        with tempfile.TemporaryDirectory() as folder:
            engines(Path(folder) / "soup.rle")
    searches()


if __name__ == "__main__":
    main()
