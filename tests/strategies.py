"""Hypothesis strategies for cells, rules and grids, and seeded soups."""

import base64
import random

from hypothesis import strategies as st

from sparselife.rules import hensel


def soup(width, height=None, seed=0, corner=(0, 0), density=0.5):
    chance = random.Random(seed)
    return {
        (corner[0] + x, corner[1] + y)
        for y in range(height or width)
        for x in range(width)
        if chance.random() < density
    }


@st.composite
def clusters(draw, reach=70, far=()):
    """A few small soups, placed so that they straddle the edges of tiles and leaves, and zero."""
    corner = st.integers(-reach, reach) | st.sampled_from([-66, -30, -3, 25, 54, 61, *far])
    cells = set()
    for _ in range(draw(st.integers(0, 3))):
        size = draw(st.integers(1, 14)), draw(st.integers(1, 14))
        cells |= soup(*size, seed=draw(st.integers(0, 9999)), corner=(draw(corner), draw(corner)))
    return cells


def _digits(low, high):
    return st.sets(st.integers(low, high)).map(lambda counts: "".join(map(str, sorted(counts))))


def totalistic_rules(b0=False):
    def with_neighbours(most, suffix):
        halves = st.tuples(_digits(0 if b0 else 1, most), _digits(0, most))
        return halves.map(lambda half: f"B{half[0]}/S{half[1]}{suffix}")

    return with_neighbours(8, "") | with_neighbours(6, "H") | with_neighbours(4, "V")


@st.composite
def hensel_rules(draw):
    def half(first):
        terms = []
        for count in sorted(draw(st.sets(st.integers(first, 7), max_size=4))):
            letters = draw(st.sets(st.sampled_from(hensel.letters(count))))
            sign = draw(st.sampled_from(["", "-"])) if letters else ""
            terms.append(f"{count}{sign}{''.join(sorted(letters))}")
        return "".join(terms)

    return f"B{half(2)}/S{half(1)}"


@st.composite
def map_rules(draw, b0=False):
    bits = random.Random(draw(st.integers(0, 9999))).getrandbits(512 if b0 else 511)
    return "MAP" + base64.b64encode(bits.to_bytes(64)).decode().rstrip("=")


COMPILED_RULES = [
    "B36/S23",
    "B2-a/S12",
    "B2/S34H",
    "MAP" + base64.b64encode(random.Random(0).getrandbits(511).to_bytes(64)).decode().rstrip("="),
]
"""Compiling takes long, so the tests share one rule for each kind of circuit."""


def rules(b0=False):
    return totalistic_rules(b0) | hensel_rules() | map_rules(b0)


@st.composite
def finite_grids(draw, smallest=1, largest=12):
    """(suffix, width, height)"""
    w, h = (draw(st.integers(smallest, largest)) for _ in "wh")
    shift = f"{draw(st.integers(-largest, largest)):+}"
    suffix = draw(
        st.sampled_from(
            [
                *(f"{letter}{w},{h}" for letter in "PTC"),
                *(f"T{w}{shift},{h}", f"T{w},{h}{shift}"),
                *(f"K{w}*,{h}", f"K{w},{h}*", f"K{w}*+1,{h}", f"K{w},{h}*+1"),
                f"S{w}",
            ]
        )
    )
    return suffix, w, (w if suffix.startswith("S") else h)


def grid_soup(width, height, seed, density=0.5):
    return soup(width, height, seed, corner=(-(width // 2), -(height // 2)), density=density)
