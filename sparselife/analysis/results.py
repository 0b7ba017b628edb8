"""What `analyze` returns."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sparselife.analysis.display import OBJECT_HEADINGS, Pictured, census_html, object_row
from sparselife.analysis.growth import Mechanism
from sparselife.analysis.names import object_name
from sparselife.pattern import Pattern
from sparselife.support.text import counted

Kind = Literal["still life", "oscillator", "spaceship", "dies", "settles", "grows", "unknown"]


class FinalObject(NamedTuple):
    """One object of a census, in its place."""

    apgcode: str
    pattern: Pattern
    period: int
    displacement: tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Analysis(Pictured):
    """Generations count from the pattern as it was given. A field that does not apply is None."""

    kind: Kind
    period: int | None = None
    """The period of the pattern, of all that it settles into, or of its gun, puffer or rake."""
    displacement: tuple[int, int] | None = None
    """The (dx, dy) of one period."""
    speed: str | None = None
    apgcode: str | None = None
    """The code of the whole pattern, if it is periodic."""
    lifespan: int | None = None
    """The first generation from which there are only the final objects, which never interact."""
    final_population: int | None = None
    """The population at that generation."""
    census: dict[str, int] | None = None
    """How many there are of each final object, by apgcode, the commonest first."""
    population_period: int | None = None
    """The period with which the population rises, as observed up to `generations_run`."""
    growth: int | None = None
    """The cells gained from one multiple of `population_period` to the next."""
    growth_exponent: float | None = None
    """Where the population keeps rising, the power of the generation that it is seen to follow."""
    reason: str | None = None
    """Why the kind is "unknown", and which option would go further."""
    generations_run: int
    mechanism: Mechanism | None = None
    """The gun, puffer or rake that is proved to make it grow for ever."""
    rule: str = field(default="B3/S23", compare=False)
    objects: tuple[FinalObject, ...] | None = field(default=None, compare=False, repr=False)
    """The objects of the census, in their places at generation `lifespan`."""

    def _repr_html_(self) -> str:
        """Return the tables that a notebook shows."""
        from sparselife.pictures import notebook

        rule, mechanism = self.rule, self.mechanism
        name = self.apgcode and object_name(self.apgcode, rule=rule)
        html = self._figure() + notebook.facts("Analysis", {"name": name} | describe(self))
        if not self.apgcode or self.census != {self.apgcode: 1}:
            html += census_html(self.census, rule, "Objects")
        if mechanism:
            html += notebook.table(
                "Output in one period",
                (*OBJECT_HEADINGS, "direction"),
                [(*object_row(code, n, rule), direction(d)) for code, n, d in mechanism.output],
            )
        return html


def describe(analysis: Analysis) -> dict[str, str]:
    """Put the facts that apply into words, by label."""
    rows = {"kind": _verdict(analysis)}
    if analysis.reason:
        rows["reason"] = analysis.reason
    if analysis.kind in ("dies", "settles"):
        rows["lifespan"] = counted(analysis.lifespan or 0, "generation")
        rows["final population"] = f"{analysis.final_population:,}"
    if analysis.period:
        rows["period"] = f"{analysis.period:,}"
    if analysis.speed:
        rows |= {"speed": analysis.speed, "displacement": str(analysis.displacement)}
    if analysis.growth:
        so_far = "" if analysis.mechanism else ", so far"
        rows["population's period"] = f"{analysis.population_period:,}"
        rows["growth"] = f"{counted(analysis.growth, 'cell')} in that period{so_far}"
    elif analysis.growth_exponent:
        rows["growth"] = f"as the generation to the power {analysis.growth_exponent}, so far"
    if analysis.apgcode:
        rows["apgcode"] = analysis.apgcode
    return rows


def direction(displacement: tuple[int, int]) -> str | None:
    """Name the compass direction of a movement, with north at the top. None if it stands still."""
    dx, dy = displacement
    parts = "north" * (dy < 0) + "south" * (dy > 0), "west" * (dx < 0) + "east" * (dx > 0)
    return "-".join(filter(None, parts)) or None


def _verdict(analysis: Analysis) -> str:
    if analysis.mechanism:
        return analysis.mechanism.kind
    if analysis.kind == "unknown":
        return f"unknown after {analysis.generations_run:,} generations"
    return analysis.kind
