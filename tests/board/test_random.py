import hashlib

import pytest

import sparselife as sl


def by_the_documented_method(width, height, density, seed):
    rows = [hashlib.shake_128(f"{seed}:{y}".encode()).digest(4 * width) for y in range(height)]
    return {
        (x, y)
        for y, row in enumerate(rows)
        for x in range(width)
        if int.from_bytes(row[4 * x : 4 * x + 4], "little") < round(density * 2**32)
    }


@pytest.mark.parametrize(("width", "height"), [(0, 3), (7, 5), (250, 170)])
@pytest.mark.parametrize(("density", "seed"), [(0.5, "é"), (0.1, 7), (0, 1), (1, -1)])
def test_a_seed_fixes_the_cells(width, height, density, seed):
    soup = sl.random_soup(width, height, density=density, seed=seed)
    assert set(soup) == by_the_documented_method(width, height, density, seed)
    board = sl.random_board(height, width, density=density, seed=seed)
    assert board == sl.to_board(soup, height, width)
    assert soup.population == pytest.approx(density * width * height, rel=0.03, abs=8)


def test_a_soup_without_a_seed_is_new_and_says_how_to_make_it_again():
    first, second = sl.random_soup(20, 20), sl.random_soup(20, 20)
    assert first != second
    assert sl.random_soup(20, 20, seed=first.comments[0].rpartition(" ")[2]) == first


@pytest.mark.parametrize("grid", ["T9,6", "P20,20", "T0,6"])
def test_a_soup_fills_the_middle_of_a_grid(grid):
    soup = sl.random_soup(9, 6, seed=1, rule=f"B3/S23:{grid}")
    assert soup.cells == sl.random_soup(9, 6, seed=1).shift(-4, -3).cells


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"density": 50}, ValueError, "from 0 to 1"),
        ({"density": float("nan")}, ValueError, "from 0 to 1"),
        ({"density": "half"}, TypeError, "a number"),
        ({"seed": 1.5}, TypeError, "seed"),
        ({"rule": "B3/S23:T9,4"}, ValueError, "does not fit"),
        ({"width": -1}, ValueError, "0 or more"),
        ({"width": 10**8}, sl.LimitError, "at most"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        sl.random_soup(**{"width": 5, "height": 5} | options)
