"""Random rule tables, and an interpreter of their text that uses no sparselife."""

import random
import re
from itertools import permutations, product

RINGS = {
    "Moore": [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
    "vonNeumann": [(0, -1), (1, 0), (0, 1), (-1, 0)],
    "hexagonal": [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
    "oneDimensional": [(-1, 0), (1, 0)],
}
_SYMMETRIES = {
    "Moore": "rotate4 rotate8 reflect_horizontal rotate4reflect rotate8reflect",
    "vonNeumann": "rotate4 reflect_horizontal rotate4reflect",
    "hexagonal": "rotate2 rotate3 rotate6 rotate6reflect",
    "oneDimensional": "reflect",
}
KINDS = [
    (neighbourhood, symmetry)
    for neighbourhood, own in _SYMMETRIES.items()
    for symmetry in ["none", *own.split(), "permute"]
]

SIGNAL = """@RULE Signal
Each 2 or 3 passes along a wire of 1, from west to east.
@TABLE
n_states:4
neighborhood:vonNeumann
symmetries:none
var s={2,3}
1,0,1,0,s,s
s,0,1,0,1,1
"""


def random_table(neighbourhood, symmetry, count, lines, seed=0, name="Random"):
    """Return a table with bound and free variables, in which empty space stays empty."""
    chance, size = random.Random(seed), len(RINGS[neighbourhood])
    text = f"@RULE {name}\n@TABLE\nn_states:{count}\n"
    text += f"neighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
    for variable in "qbaB":
        states = chance.sample(range(count), chance.randint(2, min(count, 4)))
        text += f"var {variable}={{{','.join(map(str, states))}}}\n"
    text += f"var any0={{{','.join(map(str, range(count)))}}}\n"
    text += "".join(f"var any{i}={{any0}}\n" for i in range(1, size + 1))
    text += ",".join("0" * (size + 2)) + "\n"
    for _ in range(lines):
        inputs = [f"any{i}" for i in range(size + 1)]
        for place in chance.sample(range(size + 1), chance.randint(2, min(size + 1, 5))):
            inputs[place] = str(chance.choice([*"qbaB", 0, 1, chance.randrange(count)]))
        outputs = [word for word in inputs if word in "qbaB"] + [str(chance.randrange(count))]
        text += ",".join([*inputs, chance.choice(outputs)]) + "\n"
    return text


def interpreted(text, around):
    """Return a cell's next state. `around` maps offsets from the cell to states."""
    ring = [around[place] for place in RINGS[re.search("neighborhood:(.*)", text)[1]]]
    images = _images(ring, re.search("symmetries:(.*)", text)[1])
    values = {}
    for name, listed in re.findall(r"var (\w+)=\{(.*)\}", text):
        values[name] = [s for word in listed.split(",") for s in values.get(word) or [int(word)]]
    for line in re.findall(r"(?m)^[\w,]+$", text):
        words = line.split(",")
        bound = [name for name in sorted(values, reverse=True) if words.count(name) > 1]
        for choice in product(*map(values.get, bound)):
            case = values | {name: [state] for name, state in zip(bound, choice, strict=True)}
            centre, *inputs, (output,) = (case.get(word) or [int(word)] for word in words)
            if around[0, 0] in centre and any(all(map(list.count, inputs, i)) for i in images):
                return output
    return around[0, 0]


def _images(ring, symmetry):
    if symmetry == "permute":
        return set(permutations(ring))
    turns = int(symmetry[6]) if "rotate" in symmetry else 1
    mirrored = ring[::-1] if len(ring) == 2 else [ring[-i] for i in range(len(ring))]
    rings = [ring, mirrored] if "reflect" in symmetry else [ring]
    return [r[i:] + r[:i] for r in rings for i in range(0, len(r), len(r) // turns)]
