"""Runs the product and its peers, each in a process of its own, and measures them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from importlib.util import find_spec
from statistics import median
from typing import NamedTuple

SPARSELIFE = [sys.executable, "-m", "sparselife"]
HAS_GOLLY = shutil.which("bgolly") is not None
HAS_LIFELIB = find_spec("lifelib") is not None


class Result(NamedTuple):
    seconds: float
    """Engine time: without start-up and reading."""
    process_seconds: float
    megabytes: float
    population: int | None = None


class TooSlowError(Exception):
    pass


def process(command, environment=None, timeout=600):
    """(standard output, seconds, peak megabytes)"""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err, env=environment)
        watchdog = threading.Timer(timeout, child.kill)
        watchdog.start()
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        watchdog.cancel()
        out.seek(0)
        err.seek(0)
        message = err.read()
        if seconds >= timeout or (child.returncode and "memory budget" in message):
            raise TooSlowError
        if child.returncode:
            raise RuntimeError(f"{command} failed: {message}")
        return out.read(), seconds, usage.ru_maxrss / 1000


def sparselife(path, generations, engine, threads=1, timeout=600):
    options = ["-g", generations, "--engine", engine, "--threads", threads, "--json"]
    output, *costs = process([*SPARSELIFE, "run", path, *options], timeout=timeout)
    facts = json.loads(output)
    return Result(facts["seconds"], *costs, facts["population"])


def golly(path, generations, algorithm):
    command = ["bgolly", "-a", algorithm, "-M", 8000]
    output, loading, _ = process([*command, "-m", 0, path])
    start = int(re.findall(r"^([\d,]+): ", output, re.MULTILINE)[0].replace(",", ""))
    output, *costs = process([*command, "-m", start + generations, "-i", generations, path])
    return Result(costs[0] - loading, *costs, int(output.split()[-1].replace(",", "")))


def golly_on_grid(path, generations, folder):
    """On a grid bgolly would count the cells in every generation, so we count its output."""
    command = ["bgolly", "-a", "QuickLife", "-M", 8000, "-q", "-q", "-o", folder / "golly.rle"]
    _, loading, _ = process([*command, "-m", 0, path])
    _, *costs = process([*command, "-m", generations, path])
    facts = json.loads(process([*SPARSELIFE, "info", folder / "golly.rle", "--json"])[0])
    return Result(costs[0] - loading, *costs, facts["population"])


_LIFELIB = """
import sys, time, lifelib
start = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=8000).load(sys.argv[1])
began = time.perf_counter()
end = start[int(sys.argv[2])]
print(time.perf_counter() - began, end.population)
"""


def lifelib(path, generations, folder):
    process([*SPARSELIFE, "convert", path, folder / "lifelib.mc"])
    output, *costs = process([sys.executable, "-c", _LIFELIB, folder / "lifelib.mc", generations])
    seconds, population = output.split()[-2:]
    return Result(float(seconds), *costs, int(population))


_NUMPY = """
import functools, sys, time, numpy as np, sparselife
start, generations = sparselife.load(sys.argv[1]), int(sys.argv[2])
x, y, width, height = start.bounds
board = np.array(sparselife.to_board(start, height, width, origin=(x, y)), np.uint8)
birth, survival = ({*map(int, half[1:])} for half in start.rule.split(":")[0].split("/"))
living = {count + 1 for count in survival}  # the sums of nine with which a live cell stays
among = lambda counts: functools.reduce(np.bitwise_or, [nine == count for count in counts])
began = time.perf_counter()
for _ in range(generations):
    padded = np.pad(board, 1, "wrap" if ":T" in start.rule else "constant")
    columns = padded[:-2] + padded[1:-1] + padded[2:]
    nine = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:]
    after = among(birth & living) | among(living - birth) & board.view(bool)
    if birth - living:
        after |= among(birth - living) & ~board.view(bool)
    board = after.view(np.uint8)
print(time.perf_counter() - began, board.sum())
"""


def numpy(path, generations):
    output, *costs = process([sys.executable, "-c", _NUMPY, path, generations])
    seconds, population = output.split()
    return Result(float(seconds), *costs, int(population))


def in_turn(runners, repeats):
    """The median result of each runner, or None for one that is None. Populations must agree."""
    rounds = [[runner and runner() for runner in runners] for _ in range(repeats)]
    populations = {result.population for results in rounds for result in results if result}
    if len(populations) > 1:
        raise AssertionError(f"the populations differ: {populations}")
    return [
        results[0] and Result(*map(median, zip(*(result[:3] for result in results), strict=True)))
        for results in zip(*rounds, strict=True)
    ]
