import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import sparselife as sl
from sparselife import formats
from sparselife.engines import Simulation
from tests.strategies import soup
from tests.systems import needs_linux, needs_posix

SPARSELIFE = [sys.executable, "-m", "sparselife"]


def test_json(cli):
    outcome = cli("run", "glider", "-g", 4, "--json")
    facts = json.loads(outcome.out)
    assert facts.pop("seconds") >= 0
    assert facts == {
        "generation": 4,
        "population": 5,
        "bounds": {"x": 1, "y": 1, "width": 3, "height": 3},
        "rule": "B3/S23",
        "engine": "counter",
    }
    assert json.loads(cli("run", "diehard", "-g", 130, "--json").out)["bounds"] is None


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *((text, 10**6) for text in ("1000000", "1_000_000", "1,000,000", "1e6", "10^6")),
        ("2^40", 2**40),
        ("1e30", 10**30),
        ("2.5E3", 2500),
        ("0", 0),
    ],
)
def test_counts_are_exact(cli, text, count):
    assert json.loads(cli("run", "block", "-g", text, "--json").out)["generation"] == count


def test_saving_and_going_on(cli):
    assert cli("run", "glider", "-g", 6, "-o", "g.rle").status == 0
    outcome = cli("run", "-", "--until", 40, "-o", "-", stdin=Path("g.rle").read_bytes())
    after = sl.loads(outcome.out)
    assert (after, after.generation, after.name) == (sl.named("glider").shift(10, 10), 40, "glider")


def test_a_file_wins_over_a_bundled_name(cli):
    Path("glider").write_text("3o!")
    assert json.loads(cli("run", "glider", "--json").out)["population"] == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.rle", "no such file"),
        (".", "folder"),
        ("glidr", "did you mean glider"),
        ("typo.rle", "line 2, column 5"),
        ("late.rel", "did you mean late.rle"),
        ("nowhere/late.rle", "lists the names"),
        ("glider -g many", "not a whole number"),
        ("glider -g 1.5", "not a whole number"),
        ("glider -g 1,00", "not a whole number"),
        ("glider -g -3", "negative"),
        ("glider -g 2^999999999", "too large"),
        ("glider -g 1 --until 2", "not both"),
        ("late.rle --until 2", "already at generation 9"),
        ("glider --engine fast", "no engine 'fast'"),
        ("glider --engine dense", "only finite grids"),
        ("glider --rule B9", "count 9"),
        ("glider --max-memory lots", "not a size"),
        ("glider --threads 0", "1 or more"),
        ("glider -g 1e100 -o nowhere/x.rle", "No such folder"),
        ("glider -g 1e100 -o x.doc", "format"),
        ("glider -o - --json", "standard output"),
        ("glider -o - --every 2", "standard output"),
        ("glider --every 0", "1 or more"),
        ("glider --colour", "No such option"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments, cause):
    Path("typo.rle").write_text("x = 3, y = 3\nbo$2ko$3o!\n")
    Path("late.rle").write_text("#CXRLE Gen=9\nx = 3, y = 1\n3o!\n")
    status, out, err = cli("run", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_result_too_large_for_its_format_is_kept_and_overwrites_nothing(cli):
    taken = Path(f"x.gen{10**30}.mc")
    taken.write_text("mine")
    outcome = cli("run", "gosper-glider-gun", "-g", "1e30", "-o", "x.rle")
    kept = Path(f"x.gen{10**30}-2.mc")
    assert (outcome.status, taken.read_text(), Path("x.rle").exists()) == (1, "mine", False)
    assert str(kept) in outcome.err
    assert sl.load(kept) == sl.named("gosper-glider-gun").advance(10**30)

    assert cli("run", "gosper-glider-gun", "-g", "1e30", "-o", "-")[:2] == (1, "")
    assert set(Path().iterdir()) == {taken, kept}


def resume_command(message):
    return shlex.split(message.partition("to resume: sparselife")[2])


@pytest.mark.parametrize("engine", ["counter", "tiles", "hashlife", "auto"])
def test_running_out_of_memory_saves_what_was_reached(cli, engine):
    start = sl.Pattern(soup(12, seed=1), rule="B2/S")
    start.save("seeds.rle")
    options = ["--engine", engine, "--max-memory", "500K"]
    outcome = cli("run", "seeds.rle", "-g", 1500, "-o", "end.mc", *options)
    assert outcome.status == 1
    assert "memory budget" in outcome.err
    assert cli(*resume_command(outcome.err)).status == 0
    assert sl.load("end.mc") == start.advance(1500)


@pytest.fixture
def send_during_run(monkeypatch):
    """Sends a signal from within, once the engine has got somewhere, and not by the clock."""

    def arrange(number):
        def step(simulation, limit, step=Simulation.advance_slice):
            if simulation.generation > 0 and unsent:
                signal.raise_signal(unsent.pop())
            return step(simulation, min(limit, 20))

        unsent = [number]
        monkeypatch.setattr(Simulation, "advance_slice", step)

    return arrange


@needs_posix
@pytest.mark.parametrize(
    ("engine", "name", "status"),
    [
        ("counter", "SIGINT", 130),
        ("auto", "SIGHUP", 129),
        ("tiles", "SIGTERM", 143),
        ("hashlife", "SIGINT", 130),
        ("dense", "SIGTERM", 143),
    ],
)
def test_an_interrupted_run_resumes_to_the_same_cells(cli, send_during_run, engine, name, status):
    rule = "B3/S23:T99,99" if engine == "dense" else "B3/S23"
    arguments = ["run", "acorn", "-g", "999", "--rule", rule, "--engine", engine, "-o", "a b.rle"]
    send_during_run(signal.Signals[name])
    stopped = cli(*arguments)
    assert stopped[:2] == (status, "")
    (saved,) = Path().iterdir()
    assert saved.name == f"a b.gen{sl.load(saved).generation}.mc"
    assert 0 < sl.load(saved).generation < 999

    assert cli(*resume_command(stopped.err)).status == 0
    assert sl.load("a b.rle") == sl.loads(sl.dumps(sl.named("acorn")), rule=rule).advance(999)


@pytest.mark.parametrize("arguments", ["run glider -g 4", "--help", "board [[1]]"])
def test_small_jobs_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", *SPARSELIFE[1:], *arguments.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "llvmlite", "PIL", "textual", "matplotlib", "dask"}


@pytest.mark.parametrize(
    ("arguments", "unbuffered"),
    [
        ("run glider", ""),
        ("run glider --every 1", "1"),
        ("render glider -o -", ""),
        ("--help", "1"),
    ],
)
def test_a_closed_pipe_is_no_traceback(monkeypatch, arguments, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*SPARSELIFE, *arguments.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def shell(command):
    line = command.replace("sparselife", shlex.join(SPARSELIFE))
    return subprocess.run(line, shell=True, capture_output=True, text=True)


@needs_linux
@pytest.mark.parametrize(
    "command",
    [
        "ulimit -f 1; PYTHONUNBUFFERED=1 sparselife convert sir-robin - --format cells > cut",
        "sparselife run glider -o - >&-",
        "sparselife --help > /dev/full",
    ],
)
def test_output_that_is_lost_is_an_error(monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    done = shell(command)
    assert (done.returncode, done.stderr[:6], done.stderr.count("\n")) == (1, "error:", 1)


@needs_posix
def test_warnings_stay_out_of_the_pattern_when_standard_error_is_closed():
    assert shell("echo 3o | sparselife run - -g 0 -o - 2>&-").stdout.startswith("x = 3")


def test_a_signal_lets_the_file_be_finished(cli, monkeypatch):
    def save(*arguments, save=formats.save):
        signal.raise_signal(signal.SIGINT)
        save(*arguments)

    monkeypatch.setattr(formats, "save", save)
    assert cli("run", "glider", "-g", 4, "-o", "g.rle") == (
        130,
        "",
        "stopped, after saving g.rle\n",
    )
    assert sl.load("g.rle") == sl.named("glider").shift(1, 1)


@needs_posix
def test_standard_output_by_name_is_appended_to(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shell("echo earlier > log; sparselife convert block /dev/stdout --format cells >> log")
    assert Path("log").read_text().startswith("earlier\n!Name: block")


@needs_posix
def test_a_run_under_nohup_goes_on_after_a_hangup(cli, send_during_run):
    send_during_run(signal.SIGHUP)
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    outcome = cli("run", "acorn", "-g", 99, "--engine", "counter", "-o", "a.rle")
    signal.signal(signal.SIGHUP, usual)
    assert (outcome.status, sl.load("a.rle").generation) == (0, 99)


@pytest.mark.parametrize("letter", ["a", "é"])
def test_a_long_name_is_cut_to_make_room_for_the_generation(cli, letter):
    name = letter * (240 // len(letter.encode()))
    assert cli("run", "gosper-glider-gun", "-g", "1e100", "-o", f"{name}.rle").status == 1
    (saved,) = Path().iterdir()
    assert (saved.name[:9], sl.load(saved).generation) == (name[:9], 10**100)


def test_a_result_whose_file_is_locked_is_kept_beside_it(cli, monkeypatch):
    def replace(old, new, replace=Path.replace):
        if new.name == "a.rle":
            raise PermissionError(13, "In use")
        return replace(old, new)

    monkeypatch.setattr(Path, "replace", replace)
    assert cli("run", "glider", "-g", 4, "-o", "a.rle").status == 1
    assert sl.load("a.gen4.mc") == sl.named("glider").shift(1, 1)


def test_a_checkpoint_that_runs_out_of_memory_does_not_cost_the_result(cli, monkeypatch):
    def run_out(*_):
        raise MemoryError

    monkeypatch.setattr("sparselife.long_runs.Checkpoint.save", run_out)
    outcome = cli("run", "glider", "-g", 4, "--checkpoint", "c.mc", "-o", "a.rle")
    assert (outcome.status, sl.load("a.rle")) == (0, sl.named("glider").shift(1, 1))
    assert "could not save the checkpoint" in outcome.err


def test_a_pattern_on_standard_output_is_utf_8_whatever_the_code_page():
    done = subprocess.run(
        [*SPARSELIFE, "run", "-", "-o", "-"],
        input="#N é☃\n3o!".encode(),
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert sl.loads(done.stdout).name == "é☃"


INTERRUPTED_IMPORT = """
import runpy, sys

class Interrupter:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupter())
runpy.run_module("sparselife", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["typer", "sparselife.errors", "sparselife.pattern"])
def test_ctrl_c_during_imports_is_no_traceback(module):
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_IMPORT, module], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_version(cli):
    assert cli("--version") == (0, f"sparselife {sl.__version__}\n", "")


def frames_of(text):
    """Return the heading, the size and the cells of each picture that `--every` has printed."""
    frames = []
    for heading, *rows in map(str.splitlines, text.strip().split("\n\n")):
        cells = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "O"}
        frames.append((heading, (len(rows[0]), len(rows)), cells))
    return frames


def test_every_generation_is_shown_in_one_window(cli):
    outcome = cli("run", "glider", "-g", 10, "--every", 4, "-o", "end.rle")
    assert frames_of(outcome.out) == [
        (f"generation {n}, population 5", (5, 6), set(sl.named("glider").advance(n)))
        for n in (0, 4, 8, 10)
    ]
    assert sl.load("end.rle") == sl.named("glider").advance(10)


def test_a_pattern_that_has_died_keeps_the_window(cli):
    assert cli("run", "2o!", "--every", 1).out.splitlines()[1::3] == ["OO", ".."]


def test_a_run_that_leaves_its_window_gets_a_wider_one(cli, monkeypatch):
    monkeypatch.setattr("sparselife.cli.summary._FRAMES_AHEAD", 1)
    frames = frames_of(cli("run", "glider", "-g", 12, "--every", 4).out)
    assert [size for _, size, _ in frames] == [(4, 4), (4, 4), (6, 6), (6, 6)]
    assert ["wider" in heading for heading, _, _ in frames] == [False, False, True, False]
    assert frames[3][2] == set(sl.named("glider").shift(3, 3))


def test_every_generation_as_json_lines_also_after_resuming(cli):
    cli("run", "acorn", "-g", 4, "--checkpoint", "c.mc")
    outcome = cli("run", "acorn", "-g", 9, "--every", 3, "--json", "--checkpoint", "c.mc")
    lines = list(map(json.loads, outcome.out.splitlines()))
    assert [(line["generation"], set(map(tuple, line["cells"]))) for line in lines] == [
        (n, set(sl.named("acorn").advance(n))) for n in (4, 6, 9)
    ]


def test_each_line_is_printed_as_it_comes_and_ctrl_c_keeps_the_work(cli, monkeypatch):
    def out_and_interrupt(text):
        if json.loads(text)["generation"] == 3:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("sparselife.cli.console.out", out_and_interrupt)
    assert cli("run", "acorn", "-g", "1e30", "--every", 1, "--json", "-o", "a.rle").status == 130
    assert sl.load("a.gen3.mc") == sl.named("acorn").advance(3)
