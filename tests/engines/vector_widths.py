"""Runs the engines' rule code at a vector width other than this CPU's own."""

from functools import cache
from importlib import import_module
from unittest.mock import patch

import llvmlite.binding as llvm
import pytest

from sparselife.jit import loader, target, vectors

WIDTHS = [128, 256, 512]


def emit(module, details, bits):
    """Return the LLVM code that a CPU with vectors of this width would compile."""
    with patch.object(vectors, "vector_bits", lambda: bits):
        return llvm.parse_assembly(str(import_module(module).emit(*details)))


@cache
def _rule_code(module, details, bits, data):
    return target.LoadedCode(target.object_code(emit(module, details, bits)), data)


def use_width(monkeypatch, bits):
    """The Numba kernels serve every width, so only the rule's code has to be compiled anew."""
    if bits == 512 > vectors.vector_bits():
        pytest.skip("needs AVX-512")
    if bits != vectors.vector_bits():

        def rule_code(module, *details, data=b""):
            return _rule_code(module, details, bits, data)

        monkeypatch.setattr(loader, "rule_code", rule_code)
        monkeypatch.setattr(loader, "COMPILE_SECONDS", 0)
