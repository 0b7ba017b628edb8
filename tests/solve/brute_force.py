"""What the solver is compared with: every pattern of a small box, run by the reference engine."""

import random
from base64 import b64encode
from itertools import compress, product

import sparselife as sl


def _lopsided():
    """A random rule with no symmetry, in which empty space stays empty and few cells are born."""
    chance = random.Random(5)
    bits = [0, *(chance.random() < (0.6 if case & 16 else 0.2) for case in range(1, 512))]
    number = int("".join(str(int(bit)) for bit in bits), 2)
    return "MAP" + b64encode(number.to_bytes(64)).decode().rstrip("=")


LOPSIDED = _lopsided()


def cells_in(x, y, width, height):
    return list(product(range(x, x + width), range(y, y + height)))


def patterns_in(box, rule):
    cells = cells_in(*box)
    choices = product((0, 1), repeat=len(cells))
    return [sl.Pattern(compress(cells, choice), rule=rule) for choice in choices]


def later(pattern, generations=1):
    return pattern.advance(generations, engine="counter")


def centred(width, height):
    return -(width // 2), -(height // 2), width, height


def short(value):
    """Name a test case, without all of a MAP rule's letters."""
    return str(value).replace(LOPSIDED, "lopsided")
