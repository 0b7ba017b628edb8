import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

import sparselife as sl


def test_json_is_the_result_whatever_the_jobs(cli):
    one, two = (cli("search", "--soups", 250, "--seed", "s", "--json", "--jobs", j) for j in (1, 2))
    assert (one.status, one.out) == (0, two.out)
    result = sl.search_soups(250, seed="s")
    longest_lived = [{"lifespan": n, "soup": soup} for n, soup in result.longest_lived]
    assert json.loads(one.out) == vars(result) | {"longest_lived": longest_lived}


@pytest.mark.skipif(os.name != "posix", reason="splits the command as a POSIX shell does")
def test_the_printed_command_shows_a_soup(cli):
    options = "--seed", "-a b7", "--symmetry", "d2_x", "--rule", "B36/S23"
    lines = cli("search", "--soups", 20, *options).out.splitlines()
    assert "xs4_33" in lines[0]
    _, number, lifespan, _ = lines[lines.index("longest-lived soups") + 1].split()
    command = shlex.split(lines[-1].removeprefix("to print soup N: sparselife"))
    soup = cli(*command[:-1], number).out
    assert sl.loads(soup) == sl.soup("-a b7", int(number), symmetry="D2_x", rule="B36/S23")
    assert f"{lifespan} generations" in cli("analyze", "-", stdin=soup).out


def test_a_seed_can_not_control_the_terminal(cli):
    assert "\x1b" not in cli("search", "--soups", 2, "--seed", "\x1b[2J\n3o!").out


def test_growing_soups_are_listed_by_number(cli):
    out = cli("search", "--soups", 1, "--seed", "k_bars5680").out
    assert "linear growth\nsoup 0  yl144_1_16_" in out
    assert "unsettled soups\nsoup 0\n" in out


def test_without_a_seed_each_search_is_new(cli):
    first, second = (json.loads(cli("search", "--soups", 0, "--json").out) for _ in range(2))
    assert first["seed"] != second["seed"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--jobs", 0], "1 or more"),
        (["--jobs", 2, "--scheduler", "unused"], "not both"),
        (["--checkpoint", "file"], "needs --seed"),
        (["--seed", "s", "--checkpoint", "missing/file"], "No such folder"),
        (["--scheduler", "tcp://127.0.0.1:x"], "no scheduler address"),
        (["--symmetry", "C3"], "use one of C1"),
        (["--show", 1], "needs the --seed"),
        (["--show", 1, "--seed", "s", "--json"], "runs no search"),
        (["--rule", "B3/S23:T9,9"], "infinite plane"),
    ],
)
def test_bad_usage(cli, arguments, complaint):
    status, out, err = cli("search", "--soups", 5, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


def test_an_unreachable_scheduler(cli, monkeypatch):
    monkeypatch.setattr("sparselife.search.batches.CONNECTION_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        status, out, err = cli("search", "--scheduler", f"127.0.0.1:{reserved.getsockname()[1]}")
    assert (status, out) == (2, "")
    assert "no Dask scheduler answers" in err


def test_without_dask(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install "dask[distributed]"' in cli("search", "--scheduler", "unused").err


def is_saved(path):
    """An empty file comes and goes first, when the search checks that it can write there."""
    with suppress(FileNotFoundError):
        return path.stat().st_size > 0


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_stopped_search_resumes(cli, tmp_path, name, status):
    path = tmp_path / "search.json"
    options = ["--seed", "s", "--checkpoint", str(path), "--json"]
    command = [sys.executable, "-m", "sparselife", "search", "--soups", "1e9", "--jobs", "2"]
    with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, process_group=0) as process:
        try:
            while not is_saved(path) and process.poll() is None:
                time.sleep(0.02)
            # A terminal sends Ctrl-C to the workers too; `kill` reaches only the parent.
            (os.killpg if name == "SIGINT" else os.kill)(process.pid, signal.Signals[name])
            _, err = process.communicate(timeout=60)  # ends once no worker holds the pipe
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == status
    assert b"Traceback" not in err
    count = json.loads(path.read_text())["soups"] + 30
    resumed = cli("search", "--soups", count, "--jobs", 1, *options)
    assert json.loads(resumed.out)["census"] == sl.search_soups(count, seed="s").census
