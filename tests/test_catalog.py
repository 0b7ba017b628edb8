import pytest

import sparselife as sl

NOT_PERIODIC = {
    *("acorn", "b-heptomino", "diehard", "herschel", "pi-heptomino", "r-pentomino", "rabbits"),
    *("switch-engine", "thunderbird", "gosper-glider-gun", "simkin-glider-gun", "puffer-1"),
    *("block-laying-switch-engine", "backrake-1", "spacefiller", "replicator"),
}


def test_every_pattern_has_a_name_and_one_line_about_it():
    for name in sl.names():
        pattern = sl.named(name)
        assert pattern.name
        assert len(pattern.comments) == 1
        assert sl.named(pattern.name) == pattern


def test_every_periodic_pattern_names_its_own_apgcode():
    for name in set(sl.names()) - NOT_PERIODIC:
        pattern = sl.named(name)
        found = sl.analyze(pattern.rotate(1).advance(1))
        assert found.census == {found.apgcode: 1}
        assert sl.object_name(found.apgcode) in (pattern.name, f"cis-{pattern.name}")


@pytest.mark.parametrize(
    ("name", "lifespan"), [("herschel", 128), ("b-heptomino", 148), ("switch-engine", 3911)]
)
def test_a_methuselah_lasts_as_long_as_is_known(name, lifespan):
    assert sl.analyze(sl.named(name)).lifespan == lifespan


@pytest.mark.parametrize(
    ("name", "period", "shift", "gain"),
    [
        ("puffer-1", 128, (0, -64), 26),
        ("backrake-1", 8, (0, -4), 5),
        ("block-laying-switch-engine", 288, (-24, -24), 32),
    ],
)
def test_a_puffer_or_rake_moves_on_and_leaves_the_same_in_each_period(name, period, shift, gain):
    early = sl.named(name).advance(8 * period)
    late = early.advance(period)
    front = early.bounds._replace(height=20)
    assert early.crop(front) == late.shift(-shift[0], -shift[1]).crop(front)
    assert late.population - early.population == gain


def test_the_simkin_gun_makes_a_glider_in_120_generations():
    gun = sl.named("simkin-glider-gun")
    assert sl.analyze(gun.advance(120) ^ gun).apgcode == "xq4_153"


def test_the_spacefiller_fills_a_diamond_that_grows_at_half_the_speed_of_light():
    filled = sl.named("spacefiller").advance(1000)
    assert filled.bounds[2:] == (1027, 1027)
    assert filled.crop((-100, -100, 200, 200)).population == 200 * 200 // 2


def test_the_replicator_becomes_two_copies_in_highlife():
    start = sl.named("replicator")
    assert start.rule == "B36/S23"
    assert start.advance(12) == start.shift(-2, -2) | start.shift(2, 2)


def test_spelling_is_free_and_a_slip_gets_a_hint():
    assert sl.named("Gosper_Glider Gun") == sl.named("gosper-glider-gun")
    with pytest.raises(ValueError, match="did you mean glider"):
        sl.named("glidr")


def test_a_shuttle_has_two_blocks_and_a_buckaroo_has_an_eater():
    ends = sl.named("block"), sl.named("eater-1")
    for name, counts in ("queen-bee-shuttle", [2, 0]), ("buckaroo", [1, 1]):
        assert [len(list(sl.named(name).find(end))) for end in ends] == counts
    assert sl.object_name(sl.analyze(sl.named("buckaroo")).apgcode) == "buckaroo"
