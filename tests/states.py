"""Golly's answers for multi-state rules, a reading of its RLE, and patterns to test with."""

import json
import random
import re
from itertools import islice
from pathlib import Path

import sparselife as sl

REFERENCE = json.loads((Path(__file__).parent / "data" / "states.json").read_text())
CASES = {case["name"]: case for case in REFERENCE["cases"]}


def start_of(case):
    """Return the states that a case starts from."""
    position, _header, *lines = case["rle"].splitlines()
    left, y = map(int, re.findall(r"-?\d+", position)[:2])
    x, states = left, {}
    for digits, prefix, tag in re.findall(r"(\d*)([p-y]?)([.boA-X$])", "".join(lines)):
        count = int(digits or 1)
        if tag == "$":
            x, y = left, y + count
            continue
        state = {".": 0, "b": 0, "o": 1}.get(tag, ord(tag) - ord("@"))
        state += 24 * (ord(prefix) - ord("o")) if prefix else 0
        states |= {(x + i, y): state for i in range(count) if state}
        x += count
    return states


def canonical_rule(case):
    """Golly keeps the Generations spelling of a two-state rule, and we don't."""
    return "B3/S23" if case["canonical"] == "23/3/2" else case["canonical"]


def end_of(case):
    return {(x, y): state for x, y, state in case["cells"]}


def state_soup(width, height, states, seed=0, corner=(0, 0)):
    """Return random states below `states`, with 0 and 1 the commonest."""
    chance = random.Random(seed)
    drawn = {
        (corner[0] + x, corner[1] + y): chance.choice([0, 0, 0, 1, 1, chance.randrange(states)])
        for y in range(height)
        for x in range(width)
    }
    return {cell: state for cell, state in drawn.items() if state}


def walled(pattern, *walls, rule="LifeHistory"):
    return sl.Pattern(dict.fromkeys(pattern, 1) | dict.fromkeys(walls, 6), rule=rule)


def live_run(pattern, generations):
    return [set(frame) for frame in islice(pattern.evolve(), generations + 1)]


EATER = (40, 27), (41, 27), (42, 27), (43, 27), (44, 27), (45, 27)
"""These walls lie across the lane of the gun's gliders."""
