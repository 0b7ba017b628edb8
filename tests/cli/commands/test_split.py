import json
from pathlib import Path

import sparselife as sl

STAMPS = [sl.named("pulsar"), sl.named("glider").shift(30, 5), sl.named("block").shift(-9, 40)]


def test_parts_are_listed_and_saved_in_place(cli):
    (STAMPS[0] | STAMPS[1] | STAMPS[2]).save("stamps.rle")
    assert cli("split", "stamps.rle").out.splitlines()[0] == "14 components"
    found = json.loads(cli("split", "stamps.rle", "--distance", "3", "-o", "a/b", "--json").out)
    assert [sl.load(part["file"]) for part in found["components"]] == STAMPS
    assert [part["population"] for part in found["components"]] == [48, 5, 4]
    assert found["components"][2]["bounds"] == {"x": -9, "y": 40, "width": 2, "height": 2}


def test_no_file_is_overwritten(cli):
    Path("1.rle").write_text("mine")
    status, out, err = cli("split", "block", "-o", ".")
    assert (status, out, Path("1.rle").read_text()) == (2, "", "mine")
    assert "exists already" in err
    assert cli("split", "block", "-o", "1.rle").status == 2
