"""`watch` as a process on a pseudo-terminal. What it shows is tested in tests/viewer."""

import os
import select
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

import sparselife as sl

LEAVE_FULL_SCREEN, SHOW_CURSOR = "\x1b[?1049l", "\x1b[?25h"

# An engine that logs, as the compiler does, and then never comes back.
STUCK = """
import logging, sys, threading
from sparselife.cli import main
from sparselife.cli.commands import watch
def simulate(*_, **__):
    logging.getLogger("sparselife").info("compiling")
    threading.Event().wait()
watch.simulate = simulate
main(sys.argv[1:])
"""


class Terminal:
    def __init__(self, stack, folder, arguments, piped):
        self.termios = pytest.importorskip("termios")
        self.master, self.slave = os.openpty()
        stack.callback(os.close, self.master)
        stack.callback(os.close, self.slave)
        self.termios.tcsetwinsize(self.slave, (24, 80))
        self.settings = self.termios.tcgetattr(self.slave)
        self.output = b""
        self.process = subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE if piped else self.slave,
            stdout=self.slave,
            stderr=self.slave,
            cwd=folder,
            env=os.environ | {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"},
        )
        stack.enter_context(self.process)
        stack.callback(self.process.kill)
        if piped:
            self.process.stdin.write(piped)
            self.process.stdin.close()

    def expect(self, text):
        while text.encode() not in self.output:
            assert select.select([self.master], [], [], 30)[0], self.output[-2000:]
            self.output += os.read(self.master, 1 << 16)

    def type(self, keys):
        self.output = b""
        os.write(self.master, keys.encode())

    def status_once_restored(self):
        self.expect(LEAVE_FULL_SCREEN)
        self.expect(SHOW_CURSOR)
        status = self.process.wait(30)
        assert self.termios.tcgetattr(self.slave) == self.settings
        return status


@pytest.fixture
def terminal(tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments, piped=None: Terminal(stack, tmp_path, arguments, piped)


@pytest.mark.parametrize(("ending", "status"), [("q", 0), ("\x03", 130), (signal.SIGTERM, 143)])
def test_it_ends_and_restores_the_terminal_while_an_engine_is_stuck(terminal, ending, status):
    viewer = terminal("-c", STUCK, "watch", "glider")
    viewer.expect("compiling")
    assert b"compiling\r\n" not in viewer.output
    if isinstance(ending, str):
        viewer.type(ending)
    else:
        viewer.process.send_signal(ending)
    assert viewer.status_once_restored() == status


def test_a_piped_pattern_is_saved_and_a_warning_outlasts_the_screen(terminal, tmp_path):
    text = b"#CXRLE Pos=0,4294967296\nx = 3, y = 1, rule = B36/S23\n3o!"
    viewer = terminal("-m", "sparselife", "watch", "-", "--paused", piped=text)
    viewer.expect("B36/S23")
    viewer.type("s")
    viewer.expect("Esc cancels")
    viewer.type("a.rle\r")
    viewer.expect("saved a.rle")
    viewer.type("q")
    assert viewer.status_once_restored() == 0
    viewer.expect("saved a.rle\r\nwarning: ")
    assert sl.load(tmp_path / "a.rle").cells == {(x, 2**32) for x in range(3)}


def test_alone_it_opens_a_blank_board_and_a_second_ctrl_c_gives_up_the_edits(terminal):
    viewer = terminal("-m", "sparselife", "watch", "--rule", "B36/S23")
    for text in "paused", "B36/S23", "drag to draw":
        viewer.expect(text)
    viewer.type("x")
    viewer.expect("█")
    viewer.type("\x03")
    viewer.expect("lose the edits")
    viewer.type("\x03")
    assert viewer.status_once_restored() == 130


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["glider"], "watch needs a terminal"), (["glider", "--engine", "x"], "no engine 'x'")],
)
def test_what_can_not_work_is_refused_in_a_line(cli, arguments, message):
    outcome = cli("watch", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


def test_an_engine_that_can_not_run_the_pattern_is_refused_before_the_screen_opens(cli):
    status, _, message = cli("watch", "glider", "--engine", "dense")
    assert (status, "runs only finite grids" in message) == (2, True)
