"""The tutorial notebook, run in a real kernel. Its cells must show what its text says they do."""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.ipynb"

# A part of what each code cell shows, by the cell's id.
SHOWN = {
    "rules": "[(1, 0), (1, 1), (1, 2)]",
    "glider": "<img",
    "moves": "True\nTrue\n",
    "play-glider": "<iframe",
    "drawing": "generation 100 · population 121",
    "analyze": "pulsar: oscillator, period 3\nglider: spaceship, period 4\n",
    "board": "True\nbefore\n· ■ ·\n· · ■\n■ ■ ■\n· · ·\nafter\n· · ·\n■ · ■\n· ■ ■\n· ■ ·\n",
    "clipping": "edges\n· · ·\n· · ·\nwindow\n■ ■ ■\n· · ·\n",
    "array": "(48, 48) True\n",
    "roll": "True",
    "round-trip": "True\n<iframe",
    "census": "xs4_33",
    "acorn": "5,206",
    "play-gun": "<iframe",
    "far": "0: 36 cells\n30: 41 cells\n60: 46 cells\n",
}


def shown(output):
    assert output.get("name") != "stderr", output.text
    return output.get("text") or output.data.get("text/html") or output.data["text/plain"]


def test_the_tutorial_runs(tmp_path, monkeypatch):
    # Keep the kernel apart from the user's own settings and history.
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = nbformat.read(TUTORIAL, as_version=4)
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute(cwd=tmp_path)
    cells = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
    assert list(cells) == list(SHOWN)
    for name, expected in SHOWN.items():
        assert expected in "".join(map(shown, cells[name].outputs)), name


def test_its_links_lead_somewhere():
    names = re.findall(r"\]\(([^)]+)\)", TUTORIAL.read_text("utf-8"))
    assert names
    assert all((TUTORIAL.parent / name).is_file() for name in names)
