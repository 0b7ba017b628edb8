"""Golly's batch simulator as an independent answer. Nothing here uses sparselife."""

import re
import subprocess
from pathlib import Path

PATTERNS = Path("/usr/share/golly/Patterns")
RULES = PATTERNS.with_name("Rules")
QUIT = 10  # the exit status of a script that ends well


def algorithm_for(rule):
    """Return the arguments with which bgolly runs a rule."""
    if (RULES / f"{rule.partition(':')[0]}.rule").exists() and not re.match(r"Life\b", rule):
        return ["-a", "RuleLoader", "-s", f"{RULES}/"]
    return [
        "-a",
        "Generations" if re.match(r"[^/]*/[^/]*/\d", rule) and rule[:3] != "MAP" else "HashLife",
    ]


class Golly:
    patterns = PATTERNS

    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, status=0):
        command = ["bgolly", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def population(self, path, generation, algorithm="HashLife", step=None):
        """The population at an absolute generation, reached in steps of `step`."""
        steps = ["-i", step] if step else []
        output = self.run("-a", algorithm, "-M", 2000, "-m", generation, *steps, path).stdout
        return int(output.split()[-1].replace(",", ""))

    def cells(self, path, window, steps=0, algorithm="HashLife"):
        """The cells in (x, y, width, height), at their absolute positions."""
        x, y, width, height = window
        script = self.folder / "script"
        stepping = "step 1\n" * steps
        script.write_text(
            f"load {path}\n{stepping}copy {x} {y} {x + width - 1} {y + height - 1}\nshowcut\nquit\n"
        )
        output = self.run("-a", algorithm, "--exec", script, status=QUIT).stdout
        found = re.findall(r"^(-?\d+) (-?\d+)$", output, re.MULTILINE)
        return {(x + int(column), y + int(row)) for column, row in found}
