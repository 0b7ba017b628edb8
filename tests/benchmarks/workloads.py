"""What is run. Soups are seeded and have density 0.5; the other files are Golly's."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.golly import PATTERNS

# In a process of its own: a child's peak memory would otherwise include ours.
_MAKE_SOUP = """
import sys, numpy, sparselife
side, rule, path = int(sys.argv[1]), *sys.argv[2:]
board = numpy.random.default_rng(0).integers(0, 2, (side, side), numpy.uint8)
sparselife.from_board(board, origin=(-side // 2, -side // 2), rule=rule).save(path)

from sparselife.jit import loader
loader.COMPILE_SECONDS = 0  # The runs then find the rule's code in the cache, as after a few uses.
for engine in ["dense"] if ":" in rule else ["tiles", "hashlife"]:
    sparselife.Pattern([(0, 0)], rule=rule).advance(engine=engine)
"""


@dataclass(frozen=True)
class Workload:
    name: str
    source: int | str
    """The side of a soup, or a file in Golly's collection."""
    generations: int
    rule: str = "B3/S23"

    def __str__(self):
        power = self.generations.bit_length() - 1
        count = f"2^{power}" if self.generations == 1 << power else f"{self.generations:,}"
        return f"{self.name}, {count}"

    @property
    def is_available(self):
        return isinstance(self.source, int) or (PATTERNS / self.source).exists()

    def file(self, folder: Path) -> Path:
        if isinstance(self.source, str):
            return PATTERNS / self.source
        path = folder / f"soup-{self.source}-{''.join(filter(str.isalnum, self.rule))}.rle"
        if not path.exists():
            command = [sys.executable, "-c", _MAKE_SOUP, str(self.source), self.rule, path]
            subprocess.run(command, check=True)
        return path


_TURING = "Life/Signal-Circuitry/Turing-Machine-3-state.rle"
_TWIN_PRIMES = "Life/Miscellaneous/twinprimes.rle"
_LINE_PUFFER = "Life/Puffers/line-puffer-unstable.rle"

LARGE_SOUP = Workload("4096² soup", 4096, 1000)

TILES = [
    Workload("1024² soup", 1024, 10_000),
    LARGE_SOUP,
    Workload("breeder", "Life/Breeders/breeder.lif", 10_000),
    Workload("Turing machine", _TURING, 20_000),
    Workload("twin primes", _TWIN_PRIMES, 20_000),
    Workload("line puffer", _LINE_PUFFER, 20_000),
]
RULES = [
    Workload("1024² soup, HighLife", 1024, 10_000, "B36/S23"),
    Workload("1024² soup, B3/S2-i34q", 1024, 10_000, "B3/S2-i34q"),
    Workload("1024² soup, B2-a/S12", 1024, 10_000, "B2-a/S12"),
]
HASHLIFE = [
    Workload("1024² soup", 1024, 2**13),
    Workload("Turing machine", _TURING, 2**22),
    Workload("twin primes", _TWIN_PRIMES, 2**18),
    Workload("line puffer", _LINE_PUFFER, 2**16),
    Workload("metacatacryst", "HashLife/metacatacryst.mc", 2**30),
    Workload("metapixel galaxy", "HashLife/metapixel-galaxy.mc.gz", 2**20),
    Workload("Gotts dots", "HashLife/gotts-dots.mc", 2**50),
    Workload("jagged", "HashLife/jagged.mc", 2**22),
]
DENSE = [
    Workload("4096² soup, dead edges", 4096, 1000, "B3/S23:P4096,4096"),
    Workload("4096² soup, torus", 4096, 1000, "B3/S23:T4096,4096"),
    Workload("256² soup, torus", 256, 100_000, "B3/S23:T256,256"),
    # Life's ash soon repeats, which `dense` notices. This rule stays chaotic.
    Workload("256² soup, torus, B34/S34", 256, 100_000, "B34/S34:T256,256"),
]
