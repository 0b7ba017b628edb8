"""The apgcode that is canonical under the turns and reflections that a rule allows."""

from collections.abc import Iterable

from sparselife.analysis.objects.shapes import Shape, normalized
from sparselife.cells import Motion
from sparselife.formats import apgcode
from sparselife.rules import Rule
from sparselife.rules.symmetry import symmetries


def canonical_apgcode(phases: Iterable[Shape], motion: Motion, rule: Rule) -> str:
    """The shortest code of any phase in any orientation; of those, the first in ASCII order."""
    shapes = set(map(normalized, phases))
    codes = (
        apgcode.encode(set(transform.apply(shape)))
        for shape in shapes
        for transform in symmetries(rule)
    )
    best = min(codes, key=lambda code: (len(code), code))
    if motion.moves:
        return f"xq{motion.period}_{best}"
    if motion.period > 1:
        return f"xp{motion.period}_{best}"
    return f"xs{len(shapes.pop())}_{best}"
