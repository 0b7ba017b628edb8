"""An engine that hands its pattern from one engine to the next."""

from sparselife.cells import Cells
from sparselife.engines.base import Engine
from sparselife.engines.registry import engine_class
from sparselife.rules import Rule
from sparselife.support.resources import Resources


class SwitchingEngine(Engine):
    def __init__(self, cells: Cells, rule: Rule, resources: Resources) -> None:
        self._rule, self._resources = rule, resources
        self._current: Engine | Cells = cells

    @property
    def name(self) -> str:  # type: ignore[override]
        return self._current.name if isinstance(self._current, Engine) else "counter"

    def cells(self) -> Cells:
        return self._current.cells() if isinstance(self._current, Engine) else self._current

    def population(self) -> int:
        current = self._current
        return current.population() if isinstance(current, Engine) else current.population

    def abandon_slice(self) -> None:
        if isinstance(self._current, Engine):
            self._current.abandon_slice()

    def _switch_to(self, kind: str | type[Engine], rule: Rule | None = None) -> Engine:
        """The engine of that kind, which takes the pattern over unless it has it already."""
        kind = engine_class(kind) if isinstance(kind, str) else kind
        if not isinstance(self._current, kind):
            self._release()  # so that two engines never share the budget
            self._current = kind(self.cells(), rule or self._rule, self._resources)
        return self._current

    def _release(self) -> Cells:
        self._current = self.cells()
        return self._current
