"""Marks for tests that only some operating systems can run."""

import os
import sys

import pytest

needs_posix = pytest.mark.skipif(
    os.name != "posix", reason="needs POSIX signals, permissions, devices or a POSIX shell"
)
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /dev or /proc")
