"""Real files: LifeWiki's collection and Golly's, read in place. And ours, read by Golly."""

import csv
import gzip
import os
import re
import tarfile
from pathlib import PurePath

import pytest

import sparselife as sl
from tests.golly import PATTERNS, RULES, algorithm_for
from tests.strategies import grid_soup, soup

pytestmark = pytest.mark.filterwarnings("ignore::sparselife.SparseLifeWarning")

STEPS, STEPS_WITH_STATES = 8, 64
FEW_CELLS = 30
IS_THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"
GOLLY_FILES = sorted(path for path in PATTERNS.rglob("*") if path.is_file())


def test_lifewiki(corpus):
    with (corpus / "expected.tsv").open() as table:
        expected = {row.pop("file"): row for row in csv.DictReader(table, delimiter="\t")}
    with tarfile.open(corpus / "lifewiki-2019.tar.xz") as archive:
        files = {
            PurePath(m.name).name: archive.extractfile(m).read() for m in archive if m.isfile()
        }
    assert len(expected) == 2377

    for name, row in expected.items():
        start = sl.loads(files.pop(name))
        end = start.advance(101)
        _, _, width, height = end.bounds or (0, 0, 0, 0)
        found = start.rule, start.population, end.population, width, height
        assert list(map(str, found)) == list(row.values()), name

    brain = sl.loads(files.pop("briansbrainp3.rle"))
    assert (brain.rule, sl.analyze(brain).kind, sl.analyze(brain).period) == (
        "/2/3",
        "oscillator",
        3,
    )
    assert {name: sl.loads(data).rule for name, data in files.items()} == {
        "figure8on22p36.rle": "B3/S23",
        "lifehistoryexample.rle": "LifeHistory",
        "pseudobarberpole_synth.rle": "B3/S23",
        "ttetrominotlife.rle": "B3/S2-i34q",
    }


def stated_rule(path):
    data = path.read_bytes()
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    found = re.search(rb"(?:\A|[\r\n])(?:x ?=[^\r\n]*rule ?= ?|#R |#GOLLY |#RULE )(\S+)", data)
    return found[1].decode() if found else "Life"


def cause_of_refusal(path):
    """Worked out from the extension and the rule, without sparselife."""
    by_extension = {".zip": "zip", ".lua": "a script"}
    if path.suffix in by_extension:
        return by_extension[path.suffix]
    rule = stated_rule(path)
    if (RULES / f"{rule.partition(':')[0]}.rule").exists():
        return None
    by_rule = {
        r"R\d+,.*": "Larger than Life",
        r"w\d+": "one-dimensional",
        r"B0[^:]*": "B0",
        r"JvN29|Nobili32|Hutton32": f"{rule}' is built into Golly",
        r"(?i)(Life|[BS]\d\S*|\d*/\d*(/\d+)?|MAP\S*)(:.*)?": None,
    }
    return next(cause for form, cause in by_rule.items() if re.fullmatch(form, rule))


def advanced_with_states(start, path):
    """Each new rule takes a second to compile, so a quick run leaves some files to `counter`."""
    if not IS_THOROUGH and path.match("Generations/*.mcl"):
        return start.advance(1, engine="counter")
    if not IS_THOROUGH and sum(start.state_counts.values()) <= FEW_CELLS:
        return start.advance(STEPS_WITH_STATES, engine="counter")
    return start.advance(STEPS_WITH_STATES)


@pytest.mark.parametrize("path", GOLLY_FILES, ids=lambda path: path.name)
def test_gollys_patterns(golly, path):
    if cause := cause_of_refusal(path):
        with pytest.raises(sl.SparseLifeError, match=cause):
            sl.load(path)
        return
    start, algorithm = sl.load(path), algorithm_for(stated_rule(path))
    if "HashLife" in algorithm:
        ours = start.advance(STEPS)
    else:
        ours = advanced_with_states(start, path)
        for format in ("mc", "rle") if IS_THOROUGH else ("mc",):
            assert sl.loads(sl.dumps(ours, format=format)) == ours
    result = golly.folder / "result.mc"  # Golly's RLE would lose the position
    step = ["-i", ours.generation - start.generation] if ":" not in start.rule else []
    golly.run(*algorithm, *step, "-m", ours.generation, "-o", result, path)
    theirs = sl.load(result)
    assert (ours, ours.generation) == (theirs, theirs.generation)


@pytest.mark.parametrize("name", ["ours.rle", "ours.lif", "ours.mc", "ours.mc.gz"])
@pytest.mark.parametrize("corner", [(0, 0), (-32, -31), (-70, 3), (10**8, -(10**8))])
def test_golly_reads_our_files_at_the_same_position(golly, name, corner):
    cells = soup(64, corner=corner)
    comments = ["R B2/S", "\n3o$\n4 1 1 1 1", "☃" * 9000 + "o$" * 20_000]
    sl.Pattern(cells, name="R", comments=comments).save(golly.folder / name)
    assert golly.cells(golly.folder / name, (corner[0] - 9, corner[1] - 9, 99, 99)) == cells


def test_golly_reads_our_plaintext(golly):
    cells = soup(9) | {(0, 0), (3, 14)}
    for name in (None, "Soup"):
        sl.Pattern(cells, name=name).save(golly.folder / "ours.cells")
        assert golly.cells(golly.folder / "ours.cells", (-9, -9, 40, 40)) == cells


def test_golly_reads_the_rule_and_generation_of_our_macrocell(golly):
    pattern = sl.Pattern(grid_soup(9, 8, seed=1), rule="B36/S23:T9,8", generation=100)
    pattern.save(golly.folder / "ours.mc")
    assert golly.population(golly.folder / "ours.mc", 105) == pattern.advance(5).population
