"""Golly's own showcase for HashLife, run by both programs."""

import base64
import json

import pytest

import sparselife as sl

# Each file runs for 2^n generations, which takes bgolly about a second.
EXPONENTS = {
    "broken-lines.mc": 19,
    "catacryst.mc": 23,
    "demonoid-c512-hashlife-friendly.mc.gz": 15,
    "gotts-dots.mc": 23,
    "hashlife-oddity1.mc": 13,
    "hashlife-oddity2.mc": 13,
    "hexadecimal.mc.gz": 13,
    "jagged.mc": 20,
    "jagged2.mc": 17,
    "linear-propagator-p237228340.mc.gz": 21,
    "loafer-gun-p8388608-linear.mc.gz": 16,
    "logarithmic-width.mc": 24,
    "metacatacryst.mc": 26,
    "metapixel-galaxy.mc.gz": 15,
    "metapixel-p216-gun.mc.gz": 15,
    "metapixel-parity64.mc.gz": 15,
    "mosquito5.mc": 13,
    "nick-gotts-1.mc": 18,
    "nick-gotts-2.mc": 21,
    "puzzle.mc": 13,
    "ruler.mc": 42,
    "totalperiodic.mc": 19,
    "triple-Snark-wick-extruder.rle.gz": 12,
    "unlimited-novelty.mc": 14,
    "wedge-grow.mc": 25,
}


def test_the_table_has_every_file(golly):
    assert {path.name for path in (golly.patterns / "HashLife").iterdir()} == {
        *EXPONENTS,
        "wolfram22.mc",
    }


@pytest.mark.parametrize(("name", "exponent"), EXPONENTS.items())
def test_populations_agree(golly, name, exponent):
    path, generation = golly.patterns / "HashLife" / name, 2**exponent
    expected = golly.population(path, generation, step=generation)
    assert sl.load(path).advance(generation, engine="hashlife").population == expected


def test_the_one_dimensional_rule_is_refused_by_name_but_runs_as_a_map(golly, cli):
    path, generation = golly.patterns / "HashLife/wolfram22.mc", 2**100
    with pytest.raises(sl.RuleError, match="one-dimensional"):
        sl.load(path)
    # Live cells stay, and the three cells above decide a birth.
    bits = "".join("1" if n & 16 or 22 >> (n >> 6) & 1 else "0" for n in range(512))
    rule = "MAP" + base64.b64encode(int(bits, 2).to_bytes(64)).decode()
    facts = json.loads(cli("run", path, "--rule", rule, "-g", generation, "--json").out)
    assert facts["population"] == golly.population(path, generation, step=generation)
