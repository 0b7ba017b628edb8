import base64
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.rules import CENTRE, LIFE, hensel, parse_rule
from tests.strategies import finite_grids, rules

SPELLINGS = {
    "B3/S23": "b3/s23, S23/B3, b3s23, s23b3, B3/23, B33/S32, 23/3, 23/3/2, B3_S23, B3/S23/C2, "
    "g2b3s23,  B3 / S23 , LIFE, Conway's Life, B3cekainyqjr/S23",
    "B2/S": "B2, /2, Seeds, B2/S3-cekainyqjr",
    "B/S2": "S2, 2/",
    "B3678/S34678": "Day & Night, day-and-night, DayNight",
    "B36/S125": "2x2",
    "B3/S2-i34q": "tlife, b3s2aceKN34q",
    "B2-a/S12": "Just Friends, B2ceikn/S12",
    "B2ace/S": "B2-ikn/S",
    "B2-n/S": "B2kieca/S",
    "B2/S34H": "b2s34h, 34/2H",
    "B1/S4V": "B1/S4v",
    "MAPAAD//w": "MAPAAD//w==, mapAAD//w",
    "/2/3": "B2/S/3, B2/S/C3, g3b2s, Brian's Brain",
    "345/2/4": "B2/S345/G4, StarWars",
    "3/2/4H": "B2/S3/4h",
    "LifeHistory": "life history, B3/S23History",
    "B36/S23Super": "HighLifeSuper",
    "WireWorld": "wireworld, Wire World",
}


@pytest.mark.parametrize(
    ("text", "canonical"),
    [(text, canonical) for canonical, texts in SPELLINGS.items() for text in texts.split(",")],
)
def test_spellings(text, canonical):
    assert str(parse_rule(text)) == canonical
    assert parse_rule(text) == parse_rule(canonical)


@pytest.mark.parametrize(
    ("suffix", "canonical"),
    [
        ("t10", ":T10,10"),
        ("", ""),
        ("T", ""),
        ("p", ""),
        ("K10,8", ":K10,8*"),
        ("T0,0", ""),
        ("P0,8", ":P0,8"),
        ("T30+35,20", ":T30+5,20"),
        ("T30,20-2", ":T30,20-2"),
        ("T30+30,20", ":T30,20"),
        ("K10*+3,8", ":K10*+1,8"),
        ("K9*+1,8", ":K9*,8"),
        ("C4", ":C4,4"),
        ("s7", ":S7"),
    ],
)
def test_grids(suffix, canonical):
    assert str(parse_rule(f"Life:{suffix}")) == f"B3/S23{canonical}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "unknown"),
        ("WireWord", "'WireWord' is unknown .did you mean WireWorld"),
        ("LifeHistroy:T9", "did you mean LifeHistory"),
        ("Hihg Life", "did you mean highlife"),
        ("B3S32/", "is unknown: write it like"),
        ("B3/S239", "count 9"),
        ("B5/S2V", "4 neighbours"),
        ("B7/S2H", "6 neighbours"),
        ("B2a/S2H", "Hensel"),
        ("B2z/S", "2 takes the letters aceikn"),
        ("B2-/S", "2 takes the letters"),
        ("B8c/S", "no letters"),
        ("B2a2-a/S", "twice"),
        ("B٣/S23", "unknown"),
        ("B03/S23", "B0"),
        ("B03/S23:T0,8", "B0"),
        ("MAP/" + "A" * 85, "B0"),
        ("MAP" + "A" * 22, "hexagonal"),
        ("MAPAAA", "86 or 6"),
        ("345/2/257", "2 to 256"),
        ("B2/S/1", "2 to 256"),
        ("/02/3:T9,9", "B0 goes with two states only"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("W30", "one-dimensional"),
        ("LifeHistorySuper", "adds Super to a rule that has more than two"),
        ("B3/S23Investigator", "Investigator rule"),
        ("B3/S23:K", "invalid grid"),
        ("B2o/S2m34H", "isotropic hexagonal"),
        ("B3/S23:S8,8", "one size"),
        ("B3/S23:K0,8", "unbounded"),
        ("B3/S23:T0,8+1", "no shift"),
        ("B3/S23:T8+1,8+1", "only one dimension"),
        ("B3/S23:P8+1,8", "takes a shift"),
        ("B3/S23:T8*,8", "only a Klein bottle"),
        ("B3/S23:K8*,8*", "cross-surface"),
        ("B3/S23:K8*,8+1", "the dimension with"),
        pytest.param("B3/S2" + "3" * 10**6, "too long", id="long"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(sl.RuleError, match=cause):
        parse_rule(text)


@pytest.mark.parametrize("count", range(1, 8))
def test_hensel_letters_share_out_the_neighbourhoods(count):
    classes = [hensel.arrangements(count, letter) for letter in hensel.letters(count)]
    rings = [n for n in range(512) if not n & CENTRE and n.bit_count() == count]
    assert sorted(chain(*classes)) == rings


def test_life_as_a_map():
    bits = "".join("01"[3 in (n.bit_count(), (n & ~CENTRE).bit_count())] for n in range(512))
    rule = parse_rule("MAP" + base64.b64encode(int(bits, 2).to_bytes(64)).decode())
    assert (rule.table, rule.counts) == (LIFE.table, ({3}, {2, 3}))
    assert parse_rule("tlife").counts is None


@given(rules(b0=True), finite_grids())
def test_the_canonical_spelling_is_the_same_rule(text, grid):
    rule = parse_rule(f"{text}:{grid[0]}")
    assert parse_rule(str(rule)) == rule


@given(st.lists(st.sampled_from([*"BSbs/_-023489acezHVC:TKP,*+ é²", "MAP"])).map("".join))
def test_any_text_is_a_rule_or_a_refusal(text):
    try:
        rule = parse_rule(text)
    except sl.RuleError:
        return
    assert parse_rule(str(rule)) == rule
