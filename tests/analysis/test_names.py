from collections import Counter

import pytest

import sparselife as sl
from sparselife.analysis.names import life_names


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("xs4_33", "block"),
        ("xq4_6frc", "lightweight spaceship"),
        ("xs12_g8o653z11", "ship-tie"),
        ("xp4_37bkic", "mold"),
        ("xp2_31ago", "bipole"),
        ("xs8_rr", None),
        ("nonsense", None),
    ],
)
def test_object_names(code, name):
    assert sl.object_name(code) == name


def test_a_name_belongs_to_its_rule():
    assert sl.object_name("xs4_33", rule="23/3") == "block"
    assert sl.object_name("xs4_33", rule="B36/S23") is None


def test_every_code_in_the_table_is_the_canonical_one_of_a_single_object():
    codes = [code for code in life_names() if code.startswith("x")]
    assert len(codes) > 300
    for code in codes:
        assert sl.analyze(sl.loads(code)).census == {code: 1}


def test_only_the_two_forms_of_the_buckaroo_share_a_name():
    """Its eater may stand in either of two places."""
    counts = Counter(life_names().values())
    assert {name: count for name, count in counts.items() if count > 1} == {"buckaroo": 2}
