"""An engine that hands its pattern from one engine to the next."""

from sparselife.cells import Cells
from sparselife.engines.base import Engine
from sparselife.engines.registry import engine_class
from sparselife.rules import Rule
from sparselife.support.resources import Resources


class Relay(Engine):
    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        self._rule, self._resources = rule, resources
        self._holder: Engine | Cells = cells

    @property
    def name(self) -> str:  # type: ignore[override]
        return self._holder.name if isinstance(self._holder, Engine) else "counter"

    def cells(self) -> Cells:
        return self._holder.cells() if isinstance(self._holder, Engine) else self._holder

    def population(self) -> int:
        holder = self._holder
        return holder.population() if isinstance(holder, Engine) else holder.population

    def abandon_step(self) -> None:
        if isinstance(self._holder, Engine):
            self._holder.abandon_step()

    def _use(self, kind: str | type[Engine], rule: Rule | None = None) -> Engine:
        """The engine of that kind, which takes the pattern over unless it has it already."""
        kind = engine_class(kind) if isinstance(kind, str) else kind
        if not isinstance(self._holder, kind):
            self._release()  # so that two engines never share the budget
            self._holder = kind(self.cells(), rule or self._rule, self._resources)
        return self._holder

    def _release(self) -> Cells:
        self._holder = self.cells()
        return self._holder
