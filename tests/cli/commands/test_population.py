import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import sparselife as sl
from sparselife.engines import Simulation
from sparselife.errors import BudgetError
from sparselife.pictures import chart
from sparselife.pictures.chart import Sample
from sparselife.pictures.colours import THEMES
from tests.pictures.reading import HOSTILE, from_braille

R_PENTOMINO = [5, 6, 7, 9, 8, 9, 12, 11, 18, 11, 11]
NAMED = f"#N {HOSTILE}\nx = 3, y = 1\n3o!"


@pytest.fixture(autouse=True)
def _terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("LINES", "24")


def test_csv_has_every_generation(cli):
    assert cli("population", "r-pentomino", "-g", 10, "-o", "p.csv") == (0, "", "")
    rows = [f"{generation},{count}" for generation, count in enumerate(R_PENTOMINO)]
    assert Path("p.csv").read_text().splitlines() == ["generation,population", *rows]


def out_of_memory():
    raise MemoryError


def over_budget():
    raise BudgetError("the engine needs more memory")


ENDINGS = [
    (lambda: signal.raise_signal(signal.SIGINT), 130),
    (lambda: signal.raise_signal(signal.SIGTERM), 143),
    (out_of_memory, 1),
    (over_budget, 1),
]


@pytest.mark.parametrize("reached", [0, 1, 6])
@pytest.mark.parametrize(("end", "status"), ENDINGS, ids=["ctrl-c", "term", "memory", "budget"])
def test_a_run_that_is_cut_short_keeps_its_rows_or_else_the_older_file(
    cli, monkeypatch, end, status, reached
):
    def advance_until_the_end(simulation, *arguments):
        if simulation.generation == reached:
            end()
        advance(simulation, *arguments)

    advance = Simulation.advance
    monkeypatch.setattr(Simulation, "advance", advance_until_the_end)
    Path("p.csv").write_text("older")
    outcome = cli("population", "r-pentomino", "-o", "p.csv")
    assert outcome.status == status
    rows = [f"{generation},{R_PENTOMINO[generation]}" for generation in range(reached + 1)]
    expected = ["generation,population", *rows] if reached else ["older"]
    assert Path("p.csv").read_text().splitlines() == expected
    assert (f"p.csv has the counts up to generation {reached}" in outcome.err) == bool(reached)
    assert list(Path().iterdir()) == [Path("p.csv")]


def test_a_step_starts_from_the_patterns_generation_and_ends_on_the_last(cli):
    text = "#CXRLE Pos=0,0 Gen=50\nx = 3, y = 3\nb2o$2o$bo!"
    outcome = cli("population", "-", "-g", 10, "--step", 4, "-o", "-", stdin=text)
    assert outcome.out.split() == ["generation,population", "50,5", "54,8", "58,18", "60,11"]


def test_a_long_run_is_sampled_and_says_so(cli):
    outcome = cli("population", "glider", "-g", "2^40", "-o", "-")
    assert "counting every 2,147,483,648 generations" in outcome.err
    assert outcome.out.split()[1:] == [f"{i << 31},5" for i in range(513)]


def test_the_terminal_chart_goes_through_each_count(cli):
    lines = cli("population", "r-pentomino", "-g", 10).out.splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) <= 60
    assert "highest  18 at generation 8" in lines
    plot = lines[lines.index("") + 1 : -2]
    assert (plot[0][:4], plot[-1][:4], lines[-1].split()) == ("18 ┤", " 0 ┤", ["0", "10"])
    dots, bottom = from_braille([line[4:] for line in plot]), 4 * len(plot) - 1
    for generation, count in enumerate(R_PENTOMINO):
        assert (round(generation * 11.1), round(bottom * (1 - count / 18))) in dots


@pytest.mark.parametrize("generations", [0, 3])
def test_an_empty_pattern_is_charted_at_zero(cli, generations):
    lines = cli("population", "-", "-g", generations, stdin="x = 0, y = 0\n!").out.splitlines()
    assert {y for _, y in from_braille(lines)} == {4 * (len(lines) - 2) - 1}


def test_thinning_keeps_the_extremes_and_the_ends():
    spikes = {12_345: 99, 54_321: 0}
    kept = chart.thinned((Sample(i, spikes.get(i, 7)) for i in range(100_000)), 0, 99_999)
    assert len(kept) < 10_000
    assert kept == sorted(kept)
    assert {(0, 7), (12_345, 99), (54_321, 0), (99_999, 7)} <= set(kept)


def test_numbers_beyond_floats_are_charted():
    samples = [Sample(2**500 + i, i * 2**1030) for i in range(5)]
    assert "4.602e+310 ┤" in chart.in_text(samples, 60, 10)
    figure = chart.figure(samples, "", THEMES["light"], "svg").decode()
    assert "population, in units of 1e+310" in figure
    assert "generation above about 3.273e+150" in figure


def test_a_png_figure_has_a_curve_in_the_themes_colours(cli):
    assert cli("population", "diehard", "-o", "p.png", "--theme", "dark").status == 0
    with Image.open("p.png") as image:
        pixels = {colour: count for count, colour in image.convert("RGB").getcolors(1 << 16)}
    assert max(pixels, key=pixels.get) == (13, 17, 23)
    assert pixels[76, 194, 240] > 1000


def test_a_name_stays_text(cli):
    shown = HOSTILE.replace("\x1b", "\\x1b")
    assert shown in cli("population", "-", stdin=NAMED).out
    assert cli("population", "-", "-o", "p.svg", stdin=NAMED).status == 0
    assert f"{shown}, B3/S23" in ElementTree.parse("p.svg").getroot().itertext()


def test_without_matplotlib_the_message_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = cli("population", "glider", "-o", "p.png")
    assert outcome.status == 2
    assert "`pip install matplotlib`" in outcome.err


@pytest.mark.parametrize(("name", "message"), [("p.gif", ".csv, .png"), ("no/p.csv", "folder")])
def test_a_bad_output_is_refused_before_the_run(cli, name, message):
    outcome = cli("population", "pulsar", "-g", "1e30", "--step", 1, "-o", name)
    assert outcome.status == 2
    assert message in outcome.err


def test_no_extreme_is_claimed_from_samples(cli):
    sampled = cli("population", "beacon", "-g", "1e5").out
    assert ("highest" in sampled, "lowest" in sampled, "last" in sampled) == (False, False, True)
    assert "highest  8 at" in cli("population", "beacon", "-g", 9).out


@pytest.mark.parametrize("output", [[], ["-o", "-"], ["-o", "p.csv"]])
def test_counts_without_end_are_refused_at_once(cli, output):
    status, out, err = cli("population", "glider", "-g", "1e30", "--step", 1, *output)
    assert (status, out, "larger step" in err, list(Path().iterdir())) == (2, "", True, [])
    with pytest.raises(sl.LimitError, match="larger step"):
        sl.population_history(sl.named("glider"), 10**30, step=1)
