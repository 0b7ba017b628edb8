import pytest

import sparselife as sl


def test_the_command_gives_the_librarys_soup(cli):
    printed = cli("random", "30x20", "--seed", 7, "--density", 0.2, "--rule", "B36/S23:T30,20").out
    assert sl.loads(printed) == sl.random_soup(30, 20, seed=7, density=0.2, rule="B36/S23:T30,20")
    assert cli("random", "12", "--seed", "a", "-o", "soup.mc") == (0, "", "")
    assert sl.load("soup.mc") == sl.random_soup(12, 12, seed="a")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("3x4x5", "like 80x60"),
        ("big", "like 80x60"),
        ("1.5x2", "not a whole number"),
        ("9x9 --density 2", "from 0 to 1"),
        ("1e5x1e5", "at most"),
        ("9x9 -o soup.doc", "format"),
    ],
)
def test_bad_input(cli, arguments, cause):
    status, out, err = cli("random", *arguments.split())
    assert (status, out, cause in err) == (2, "", True)
