"""The manual's examples, run page by page in an empty folder, and its links."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def examples(page):
    return re.findall(r"^```(pycon|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def check_python(source, names, page):
    test = doctest.DocTestParser().get_doctest(source, names, page.name, str(page), 0)
    report = []
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert outcome.attempted
    assert not outcome.failed, "".join(report)
    names.update(test.globs)


def check_commands(transcript):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "COLUMNS": "80",
        "LINES": "24",
        "PYTHONIOENCODING": "utf-8",
    }
    for example in re.split(r"^\$ ", transcript, flags=re.M)[1:]:
        command, _, expected = example.partition("\n")
        done = subprocess.run(
            f"exec 2>&1; {command}",
            shell=True,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        printed = re.sub(r"^compiling the .*\n", "", done.stdout, flags=re.M)
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), (command, printed)
        assert (done.returncode != 0) == bool(re.search("error:|cells? differ", expected)), command


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, source in examples(page):
        if language == "pycon":
            check_python(source, names, page)
        elif os.name == "posix":
            check_commands(source)
        else:
            pytest.skip("the page's commands need a POSIX shell")


def test_links_lead_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(
            r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                assert anchor in [text.lower().replace(" ", "-") for text in headings], anchor
