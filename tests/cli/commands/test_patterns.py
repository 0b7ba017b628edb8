import json
import re

import sparselife as sl

# `analyze` proves nothing about these. tests/test_catalog.py runs them.
RUN_ELSEWHERE = {
    "block-laying-switch-engine": "puffer",
    "replicator": "replicator",
    "spacefiller": "spacefiller",
}


def kind_of(pattern):
    found = sl.analyze(pattern)
    if found.kind in ("settles", "dies"):
        return "methuselah" if found.lifespan > 100 else None
    return found.mechanism.kind if found.mechanism else found.kind


def test_every_pattern_is_listed_with_its_true_kind_and_its_comment(cli):
    rows = [re.split("  +", line) for line in cli("patterns").out.splitlines()]
    assert rows == [
        [name, RUN_ELSEWHERE.get(name) or kind_of(sl.named(name)), *sl.named(name).comments]
        for name in sl.names()
    ]


def test_json(cli):
    listing = json.loads(cli("patterns", "--json").out)
    by_name = {facts["name"]: facts for facts in listing["patterns"]}
    assert (list(by_name), listing["count"]) == (sl.names(), len(sl.names()))
    assert (by_name["glider"]["kind"], by_name["glider"]["population"]) == ("spaceship", 5)
