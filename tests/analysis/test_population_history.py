import pytest

import sparselife as sl


def test_it_counts_at_the_start_at_each_step_and_at_the_end():
    start, heard = sl.named("r-pentomino").replace(generation=50), []
    history = sl.population_history(start, 10, step=4, on_progress=heard.append)
    assert history == [(50, 5), (54, 8), (58, 18), (60, 11)]
    assert heard[-1] == 60
    assert sl.population_history(start, 0) == [(50, 5)]


@pytest.mark.parametrize("generations", [30, 2**40])
def test_it_gives_what_the_command_writes(cli, generations):
    rows = cli("population", "lwss", "-g", generations, "-o", "-").out.split()[1:]
    history = sl.population_history(sl.named("lwss"), generations)
    assert [f"{generation},{count}" for generation, count in history] == rows
    assert len(history) == min(generations, 512) + 1


@pytest.mark.parametrize(("generations", "step"), [(-1, None), (5, 0)])
def test_bad_counts_are_refused(generations, step):
    with pytest.raises(ValueError, match="or more"):
        sl.population_history(sl.named("glider"), generations, step=step)
