"""Keeps object files on disk. Whatever goes wrong here costs time, never the run."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

_MOST_FILES = 1000  # Each rule adds a file of a few kilobytes.
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    return Path(os.environ.get("SPARSELIFE_CACHE_DIR") or user_cache_path("sparselife"))


def read(key: str) -> bytes | None:
    """Return the code under `key`, unless it is missing or damaged."""
    with suppress(OSError, RuntimeError):  # RuntimeError means that there is no home folder.
        data = (folder() / f"{key}.o").read_bytes()
        checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        if checksum == _checksum(key, code):
            return code
    return None


def write(key: str, code: bytes) -> bool:
    """Store code, and say whether that worked. A reader that meets half a file compiles anew."""
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder() / f"{key}.o").write_bytes(_checksum(key, code) + code)
    except (OSError, RuntimeError):
        return False
    with suppress(OSError):
        _drop_oldest()
    return True


def is_writable() -> bool:
    with suppress(OSError, RuntimeError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return os.access(folder(), os.W_OK)
    return False


def _drop_oldest() -> None:
    files = list(folder().glob("sparselife.*.o"))
    if len(files) > _MOST_FILES:
        for path in sorted(files, key=lambda path: path.stat().st_atime)[: _MOST_FILES // 2]:
            path.unlink()


def _checksum(key: str, code: bytes) -> bytes:
    return hashlib.sha256(key.encode() + code).digest()
