import ast
import pkgutil
from pathlib import Path

import pytest

import sparselife as sl


def test_every_export_loads_and_is_listed():
    assert [getattr(sl, name).__name__ for name in sl.__all__] == sl.__all__
    assert set(sl.__all__) <= set(dir(sl))
    stub = ast.parse(Path(sl.__file__).with_suffix(".pyi").read_text())
    assert sl.__all__ == sorted(node.name for node in ast.walk(stub) if type(node) is ast.alias)
    with pytest.raises(AttributeError, match="no attribute 'glider'"):
        _ = sl.glider


def test_no_module_hides_an_export():
    """Importing a module sets the attribute of its name on the package."""
    assert {module.name for module in pkgutil.iter_modules(sl.__path__)}.isdisjoint(sl.__all__)
