"""The parts of a proof, each against an answer by brute force."""

import base64
import random
from itertools import islice, product

import pytest

import sparselife as sl
from sparselife.analysis import separation
from sparselife.analysis.collisions import CollisionFinder
from sparselife.analysis.objects import find_object
from sparselife.analysis.phases import Phases
from sparselife.analysis.trends import find_trend
from sparselife.cells import Motion
from sparselife.engines.counter import next_on_plane
from sparselife.formats import apgcode
from sparselife.rules import LIFE, parse_rule
from tests.strategies import soup


def history(cells, rule=LIFE):
    while True:
        yield cells
        cells = next_on_plane(cells, rule)


def first_difference(parts, generations):
    """The first generation after which the parts together are not the parts apart."""
    runs = zip(history(set().union(*parts)), *map(history, parts), strict=True)
    for generation, (whole, *alone) in enumerate(islice(runs, generations)):
        if whole != set().union(*alone):
            return generation - 1
    return None


def test_collisions_and_near_misses():
    chance, outcomes = random.Random(1), set()
    for _ in range(150):
        names = chance.choice(["glider", "lwss"]), chance.choice(["glider", "blinker", "boat"])
        ship, other = (sl.named(n).advance(chance.randrange(4)) for n in names)
        x, y = (14, 14) if names[0] == "glider" else (-16, 0)
        other = other.rotate(chance.randrange(1, 4)).shift(x, y + chance.randint(-9, 9))
        parts = [frozenset(ship), frozenset(other)]
        collision = CollisionFinder(
            [find_object(part, LIFE, 4) for part in parts]
        ).first_collision()
        assert (collision and collision.first) == first_difference(parts, 90)
        outcomes.add(collision is None)
    assert outcomes == {True, False}


def lifespan_by_tracing(cells, end):
    """Find each cell's velocity after `end`, and trace them back until they are wrong."""
    states = [frame.cells for frame in islice(sl.Pattern(cells).evolve(), end + 49)]
    moves = [(0, 0), *product((-3, 3), repeat=2), (6, 0), (-6, 0), (0, 6), (0, -6)]

    def velocity(x, y, t):
        return next(
            (dx, dy)
            for dx, dy in moves
            if all((x + k * dx, y + k * dy) in states[t + 12 * k] for k in (1, 2, 3))
        )

    final = {t % 12: [(*c, t, *velocity(*c, t)) for c in states[t]] for t in range(end, end + 12)}
    for now in reversed(range(end)):
        traced = {
            (x + (now - t) // 12 * dx, y + (now - t) // 12 * dy)
            for x, y, t, dx, dy in final[now % 12]
        }
        if traced != states[now]:
            return now + 1
    return 0


@pytest.mark.parametrize("seed", range(12))
def test_lifespans(seed):
    cells = soup(7, seed=seed)
    found = sl.analyze(sl.Pattern(cells))
    assert found.lifespan == lifespan_by_tracing(cells, found.generations_run + 200)


def lopsided_life(seed):
    """Life with a few crowded neighbourhoods changed, so that it has no symmetry."""
    changed = random.Random(seed).sample([n for n in range(512) if n.bit_count() > 3], 8)
    bits = "".join(str(lives ^ (n in changed)) for n, lives in enumerate(LIFE.table))
    return "MAP" + base64.b64encode(int(bits, 2).to_bytes(64)).decode()


@pytest.mark.parametrize("rule", ["B2/S34H", "B2/S013V", "B2-a/S12", *map(lopsided_life, range(3))])
def test_under_other_rules_the_census_adds_up_for_good(rule):
    patterns = [sl.Pattern(soup(6, seed=seed), rule=rule) for seed in range(12)]
    fates = [(pattern, sl.analyze(pattern, max_generations=300)) for pattern in patterns]
    settled = [(pattern, found) for pattern, found in fates if found.census]
    assert len(settled) >= 3
    for pattern, found in settled:
        check_census(pattern, found, rule)


def check_census(pattern, found, rule):
    objects = {code: sl.Pattern(apgcode.decode(code), rule=rule) for code in found.census}
    fates = {code: sl.analyze(alone) for code, alone in objects.items()}
    assert all(fate.census == {code: 1} for code, fate in fates.items())
    sizes = {
        code: [frame.population for frame in islice(objects[code].evolve(), fate.period)]
        for code, fate in fates.items()
    }
    least, most = (sum(n * end(sizes[c]) for c, n in found.census.items()) for end in (min, max))
    for later in (0, 1, 501):
        assert least <= pattern.advance(found.lifespan + later).population <= most


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [items[0], *rest]
        for index, group in enumerate(rest):
            yield [*rest[:index], group | items[0], *rest[index + 1 :]]


def test_still_lifes_are_split_into_as_many_parts_as_can_be():
    """Lone cells on a lattice of step 2 survive, and crowd each other in many ways."""
    chance, tried = random.Random(2), 0
    while tried < 25:
        cells = frozenset(chance.sample(list(product(range(0, 7, 2), repeat=2)), 6))
        rule = parse_rule(chance.choice(["B3/S0", "B2n/S0", "B2n3/S0"]))
        if next_on_plane(cells, rule) != cells:
            continue
        tried += 1
        ways = partitions([frozenset([cell]) for cell in cells])
        ways = [way for way in ways if all(next_on_plane(part, rule) == part for part in way)]
        most = max(map(len, ways))
        finest = {frozenset(way) for way in ways if len(way) == most}
        assert separation.separate(Phases(cells, Motion(1, 0, 0), rule).islands(), rule) == finest


def test_a_trend_is_the_one_that_reaches_furthest_back():
    populations = [50, 7] + [10 + 2 * lap + bump for lap in range(4) for bump in (0, 5, 0, 0, 0, 0)]
    assert find_trend(populations, 3) == (23, [16, 21, 16, 16, 16, 16], [2] * 6)
    assert find_trend(populations, 24) is None
    assert find_trend([n * n for n in range(50)], 3) is None


def test_each_phase_has_its_own_gain():
    populations = [generation // 2 * (9, 12)[generation % 2] for generation in range(60)]
    trend = find_trend(populations[:41], 32)
    assert [trend.forecast(ahead) for ahead in range(1, 20)] == populations[41:]
