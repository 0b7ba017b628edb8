"""The right values of research.json, in every orientation and from several starting phases."""

import json
from itertools import product
from pathlib import Path

import pytest

import sparselife as sl

RESEARCH = json.loads((Path(__file__).parents[1] / "data" / "research.json").read_text())
SLOW = {"puffer2.rle": 1, "blocklayingswitchengine.rle": 2, "puffer1.rle": 4}


def turned(pattern, case):
    return (pattern.flip_horizontal() if case >= 4 else pattern).rotate(case)


def turned_step(step, case):
    return next(iter(turned(sl.Pattern([step]), case)))


def check_mechanism(pattern, expected, case, phase, max_generations=None):
    start = turned(pattern, case).advance(phase).shift(-77, 30)
    found = sl.analyze(start, max_generations=max_generations)
    mechanism = found.mechanism
    assert (found.kind, mechanism.kind) == ("grows", expected["kind"])
    assert mechanism.period == expected["period"]
    assert mechanism.displacement == turned_step(expected["displacement"], case)
    if "output" in expected:
        output = [(code, n, turned_step(step, case)) for code, n, step in expected["output"]]
        assert sorted(mechanism.output) == sorted(output)


@pytest.mark.parametrize("name", RESEARCH["mechanisms"])
def test_mechanisms(lifewiki, name):
    for case in range(8)[-SLOW.get(name, 8) :]:
        limit = None if name in SLOW else 4000
        check_mechanism(lifewiki(name), RESEARCH["mechanisms"][name], case, 37 * case, limit)


@pytest.mark.parametrize("name", RESEARCH["statistics"])
def test_statistics(lifewiki, name):
    expected = dict(RESEARCH["statistics"][name])
    size = expected.pop("size")
    for case in range(8):
        found = sl.statistics(turned(lifewiki(name), case).advance(5 * case))
        values = {key: getattr(found, key) for key in expected}
        rounded = {key: round(v, 2) if isinstance(v, float) else v for key, v in values.items()}
        assert rounded == expected | {"rule_range": tuple(expected["rule_range"])}
        assert not size or list(found.bounds[2:]) == size[:: -1 if case % 2 else 1]


@pytest.mark.parametrize(("name", "case"), list(product(RESEARCH["envelopes"], [0, 5])))
def test_envelopes(lifewiki, name, case):
    expected = RESEARCH["envelopes"][name]
    found = turned(lifewiki(name), case).envelope(expected["generations"])
    assert found.population == expected["population"]
