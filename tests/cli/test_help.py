import os
import subprocess
import sys

import pytest

from sparselife.cli import COMMANDS


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_flags_show_no_type(cli, command):
    outcome = cli(*command, "--help")
    assert (outcome.status, "--help" in outcome.out, "<bool>" in outcome.out) == (0, True, False)


@pytest.mark.parametrize(("typed", "offered"), [("pop", "population"), ("run --unt", "--until")])
def test_the_shell_can_complete(typed, offered):
    request = {
        "_SPARSELIFE_COMPLETE": "complete_bash",
        "COMP_WORDS": f"sparselife {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    command = [sys.executable, "-m", "sparselife"]
    assert subprocess.check_output(command, env=os.environ | request, text=True).split() == [
        offered
    ]
