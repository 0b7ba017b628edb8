import pytest

import sparselife as sl

NOT_PERIODIC = {
    "acorn",
    "diehard",
    "gosper-glider-gun",
    "pi-heptomino",
    "r-pentomino",
    "rabbits",
    "thunderbird",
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
        assert sl.object_name(found.apgcode) == pattern.name


def test_spelling_is_free_and_a_slip_gets_a_hint():
    assert sl.named("Gosper_Glider Gun") == sl.named("gosper-glider-gun")
    with pytest.raises(ValueError, match="did you mean glider"):
        sl.named("glidr")
