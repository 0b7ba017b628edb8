"""`analyze` on every file of LifeWiki's collection, against the periods that the files state.

    SPARSELIFE_CORPUS=FOLDER python -m tests.benchmarks.analysis_corpus RESULTS.jsonl [--cpu-time]

A line is added to RESULTS for each file, and files that are there already are skipped.
"""

import argparse
import json
import os
import re
import tarfile
import time
import warnings
from collections import Counter
from dataclasses import fields
from pathlib import Path

import sparselife as sl
from sparselife.support import clock

SMALL_FILE = 100_000
STATED_PERIOD = re.compile(r"\bperiod[- ]?(\d+)|\bp(\d+)\b", re.IGNORECASE)
NAMED_AS_GROWING = re.compile(r"gun|puffer|rake")


def corpus_files():
    with tarfile.open(Path(os.environ["SPARSELIFE_CORPUS"]) / "lifewiki-2019.tar.xz") as archive:
        return {Path(m.name).name: archive.extractfile(m).read() for m in archive if m.isfile()}


def examine(name, content):
    row = {"file": name, "bytes": len(content)}
    try:
        with warnings.catch_warnings(action="ignore", category=sl.SparseLifeWarning):
            pattern = sl.loads(content)
    except sl.SparseLifeError as error:
        return row | {"kind": "unreadable", "error": str(error)}
    text = " ".join([pattern.name or "", *pattern.comments])
    stated = {int(long or short) for long, short in STATED_PERIOD.findall(text)}
    began = time.process_time()
    analysis = sl.analyze(pattern, threads=1, max_memory="2G")
    seconds = round(time.process_time() - began, 3)
    facts = {field.name: getattr(analysis, field.name) for field in fields(analysis)}
    return row | facts | {"objects": None, "stated": sorted(stated), "cpu_seconds": seconds}


def true_period(row):
    return row["period"] if row.get("displacement") else None


def share(part, whole):
    return f"{len(part):,} of {len(whole):,} ({len(part) / max(len(whole), 1):.1%})"


def report(rows):
    print(dict(Counter(row["kind"] for row in rows).most_common()))
    small = [row for row in rows if row["bytes"] < SMALL_FILE]
    answered = [row for row in small if row["kind"] not in ("unknown", "unreadable")]
    print(f"files under {SMALL_FILE:,} bytes with an answer: {share(answered, small)}")
    slowest = max(small, key=lambda row: row.get("cpu_seconds", 0))
    print(f"the slowest of those files: {slowest['file']}, {slowest['cpu_seconds']} s")
    quadratic = [row["file"] for row in rows if (row.get("growth_exponent") or 0) > 1.9]
    print("with an exponent near 2:", *quadratic)

    # This counts against us the files whose growth is not linear but whose name suggests it.
    growing = [
        row
        for row in rows
        if row.get("growth") or (row["kind"] == "unknown" and NAMED_AS_GROWING.search(row["file"]))
    ]
    proved = [row for row in growing if row["mechanism"]]
    print(f"guns, puffers and rakes with a mechanism: {share(proved, growing)}")
    print("without:", *(row["file"] for row in growing if not row["mechanism"]))

    stated = [row for row in rows if row.get("stated") and true_period(row)]
    agreed = [row for row in stated if true_period(row) in row["stated"]]
    print(f"periods that a comment states too: {share(agreed, stated)}")
    for row in stated:
        if row not in agreed:
            print(f"  {row['file']}: {true_period(row)}, but its comments name {row['stated']}")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.analysis_corpus")
    parser.add_argument("results", type=Path)
    parser.add_argument("--cpu-time", action="store_true", help="limit that, on a busy machine")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth file")
    options = parser.parse_args()
    if options.cpu_time:
        clock.CLOCK = clock.WorkClock(time.process_time)
    with options.results.open("a+") as results:
        results.seek(0)
        rows = {row["file"]: row for row in map(json.loads, results)}
        for name, content in sorted(corpus_files().items())[:: options.every]:
            if name not in rows:
                rows[name] = examine(name, content)
                print(json.dumps(rows[name]), file=results, flush=True)
    report(list(rows.values()))


if __name__ == "__main__":
    main()
