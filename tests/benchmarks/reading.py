"""Shows that the readers of home-made files take linear time, by reading ten times the text.

Run it with `python -m tests.benchmarks.reading`.
"""

import json
import time
import warnings

import numpy as np

import sparselife as sl

WIDTH, HEIGHT = 200, 100


def grid(separator, dead, alive):
    return lambda rows: "\n".join(separator.join((dead, alive)[c] for c in row) for row in rows)


def pairs(rows):
    return [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell]


WRITERS = {
    "picture": grid("", ".", "#"),
    "picture on spaces": grid("", " ", "*"),
    "CSV": grid(",", "0", "1"),
    "sheet with blanks": grid(",", "", "x"),
    "JSON": json.dumps,
    "JSON of strings": lambda rows: json.dumps([[".#"[cell] for cell in row] for row in rows]),
    "one list a line": lambda rows: "\n".join(map(str, rows)),
    "x,y table": lambda rows: "x,y\n" + "".join(f"{x},{y}\n" for x, y in pairs(rows)),
    "x,y objects": lambda rows: json.dumps([{"x": x, "y": y} for x, y in pairs(rows)]),
}


def seconds(write, height):
    matrix = np.random.default_rng(0).integers(0, 2, (height, WIDTH))
    text, start = write(matrix.tolist()), time.process_time()
    pattern = sl.loads(text)
    spent = time.process_time() - start
    assert pattern == sl.from_board(matrix)
    return spent


def main():
    warnings.simplefilter("ignore", sl.SparseLifeWarning)
    for name, write in WRITERS.items():
        usual, tenfold = (min(seconds(write, n * HEIGHT) for _ in range(2)) for n in (1, 10))
        print(f"{name:20}{usual:8.3f} s{tenfold:8.3f} s{tenfold / usual:6.1f}×")


if __name__ == "__main__":
    main()
