"""Writes files so that a failure leaves the old one whole, and finds a bad path before the work."""

import errno
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sparselife.errors import ArgumentError

MAX_NAME_BYTES = 255
"""Common file systems allow a name of this length."""

_PAUSES_BETWEEN_TRIES = (0.01, 0.05, 0.2, 0.7) if os.name == "nt" else ()
"""Windows can't replace a file that is open, as a virus scanner has it for a moment."""


def check_writable(path: Path) -> None:
    """Raise the OSError that writing to `path` would, so that no work is spent in vain."""
    _check_access(path)
    if not os.path.lexists(path):  # Only the file system knows which names it allows.
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            path.unlink()


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` only once all of it is on disk.

    A device, a pipe or one of this process's own streams is written to instead, as it stands.
    """
    _check_access(path)
    try:
        with _open_stream(path) if is_stream(path) else _replacing(path.resolve()) as file:
            yield file
    except OSError as error:
        error.filename = str(path)  # The user never gave the temporary name.
        del error.filename2
        raise


def is_stream(path: Path) -> bool:
    """Say whether `path` is a device, a pipe, or a name like /dev/stdout for an open file."""
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def _check_access(path: Path) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()  # This raises for a loop of symbolic links, and for a name that is too long.
    target = path.resolve()
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "Is a folder", str(path))
    if _descriptor(path) is not None:
        return
    if not is_stream(path) and not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such folder", str(path.parent))
    needed = [path] if is_stream(path) else [target.parent, target]
    if any(place.exists() and not os.access(place, os.W_OK) for place in needed):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def _descriptor(path: Path) -> int | None:
    """Return the number of the open file that `path` stands for, if it leads into /dev/fd."""
    while path.parent.resolve() != Path("/dev/fd").resolve() or not path.name.isdecimal():
        if not (path.is_symlink() and path.exists()):
            return None
        path = path.parent / path.readlink()
    return int(path.name)


def _open_stream(path: Path) -> BinaryIO:
    # Opening /dev/stdout by name would empty a file that the shell has opened for appending.
    descriptor = _descriptor(path)
    return path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    temporary = target.with_name(f".sparselife-{os.urandom(6).hex()}.tmp")
    old_mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    # The old file may be private, so its replacement is private too until it is complete.
    first_mode = 0o666 if old_mode is None else 0o600
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=first_mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old_mode is not None:
            temporary.chmod(old_mode)
        _replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def _replace(temporary: Path, target: Path) -> None:
    for pause in _PAUSES_BETWEEN_TRIES:
        with suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(pause)
    temporary.replace(target)


def check_rereadable(path: Path) -> None:
    """Raise unless a checkpoint can be written to the path and read back, which no pipe can."""
    check_writable(path)
    if is_stream(path):
        raise ArgumentError(f"a checkpoint must be a file that can be read back, not {path}")
