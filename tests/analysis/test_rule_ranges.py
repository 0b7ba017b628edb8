"""Rule ranges, against running the pattern in the rules themselves."""

from base64 import b64encode
from itertools import islice

import pytest

import sparselife as sl
from sparselife.rules import hensel, parse_rule

glider, pi = sl.named("glider"), sl.named("pi-heptomino")


def run(pattern, rule, generations):
    frames = pattern.replace(rule=rule).evolve(engine="counter")
    return [set(frame) for frame in islice(frames, generations + 1)]


def one_term_rules(isotropic):
    for part in "B{}/S", "B/S{}":
        for count in range(9):
            for letter in (isotropic and hensel.letters(count)) or [""]:
                if (rule := part.format(f"{count}{letter}")) != "B0/S":
                    yield rule


@pytest.mark.parametrize("isotropic", [True, False])
@pytest.mark.parametrize("generations", [0, 1, 4])
def test_a_term_is_free_just_if_the_run_does_not_depend_on_it(generations, isotropic):
    least, greatest = (
        parse_rule(rule).table for rule in sl.rule_range(pi, generations, isotropic=isotropic)
    )
    life, expected = parse_rule("B3/S23").table, run(pi, "B3/S23", generations)
    for term in one_term_rules(isotropic):
        covered = parse_rule(term).table
        flipped = "".join(str(a ^ b) for a, b in zip(life, covered, strict=True))
        rule = "MAP" + b64encode(int(flipped, 2).to_bytes(64)).decode()
        n = covered.index(1)
        assert (run(pi, rule, generations) == expected) == (least[n] < greatest[n]), term
        assert least[n] <= life[n] <= greatest[n]


def test_a_pattern_that_repeats_may_run_for_any_time():
    assert sl.rule_range(glider, 10**30, isotropic=False) == ("B3/S23", "B3678/S0235678")
    assert sl.rule_range(glider, 4) == sl.statistics(glider).isotropic_rule_range


def test_what_has_no_range(monkeypatch):
    with pytest.raises(sl.RuleError, match="no totalistic rule"):
        sl.rule_range(sl.loads("2o2$o!").replace(rule="B2-a/S12"), 1, isotropic=False)
    with pytest.raises(sl.RuleError, match="two states"):
        sl.rule_range(glider.replace(rule="/2/3"), 1)
    gun = sl.named("gosper-glider-gun")
    with pytest.raises(sl.LimitError, match="in all generations"):
        sl.rule_range(gun.advance(10**12), 1)
    monkeypatch.setattr("sparselife.analysis.rule_ranges.GENERATIONS_TO_REPEAT", 5)
    with pytest.raises(sl.LimitError, match="in all generations"):
        sl.rule_range(gun, 10**6)


@pytest.mark.parametrize(
    ("rule", "isotropic"), [("B3/S23", True), ("B3/S23:T5,5", True), ("B2/S34H", False)]
)
def test_the_pattern_runs_alike_in_random_rules_of_its_range(rule, isotropic):
    pattern = glider.replace(rule=rule)
    ends = sl.rule_range(pattern, 2, isotropic=isotropic)
    rules = list(islice(sl.random_rules(*ends, seed=1), 20))
    assert len(set(rules)) > 5
    assert all(run(pattern, each, 2) == run(pattern, rule, 2) for each in rules)
    assert rules == list(islice(sl.random_rules(*ends, seed="1"), 20))
    assert rules != list(islice(sl.random_rules(*ends), 20))


def test_every_rule_between_comes_up_and_no_other():
    def drawn(least, greatest):
        return set(islice(sl.random_rules(least, greatest, seed=0), 80))

    assert drawn("Life", "B36/S238") == {"B3/S23", "B36/S23", "B3/S238", "B36/S238"}
    assert drawn("B3/S23", "B34ce/S23") == {"B3/S23", "B34c/S23", "B34e/S23", "B34ce/S23"}


@pytest.mark.parametrize(
    ("least", "greatest", "cause"),
    [
        ("B36/S23", "B3/S23", "must be the least"),
        ("B2/S34H", "B23/S34", "one neighbourhood"),
        ("B3/S23", "B3/S23:T8,8", "one grid"),
        ("/2/3", "/23/3", "state"),
    ],
)
def test_bad_ends_are_refused_at_the_call(least, greatest, cause):
    with pytest.raises(sl.SparseLifeError, match=cause):
        sl.random_rules(least, greatest)
