"""Runs sparselife beside its peers: python -m tests.benchmarks [SUITE ...] [--repeats N]"""

import argparse
import compileall
import tempfile
from pathlib import Path

import sparselife as sl
from tests.benchmarks import runners, suites


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(suites.ALL)}; by default all")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(suites.ALL):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")

    print(f"sparselife {sl.__version__}. Times are seconds; memory is the peak resident size.")
    if not runners.HAS_GOLLY:
        print("Golly is missing, so its columns and its patterns are left out: install `golly`.")
    if not runners.HAS_LIFELIB:
        print("lifelib is missing, so its columns are left out: pip install python-lifelib.")

    compileall.compile_dir(Path(sl.__file__).parent, quiet=1)  # as pip does when it installs
    with tempfile.TemporaryDirectory() as folder:
        for name in options.suites or suites.ALL:
            suites.ALL[name](Path(folder), options.repeats)


if __name__ == "__main__":
    main()
