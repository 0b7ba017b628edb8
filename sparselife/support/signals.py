"""Stopping long work on a signal, at a point where its state is whole and can be saved.

Python raises KeyboardInterrupt anywhere, even between a change of the cells and that of their
generation. So a run that saves its work takes signals as a `StopRequest`, which it looks at between
slices. Work that is too long to wait for, and that changes nothing until it is done, marks itself
`interruptible`, and is abandoned at once.
"""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

HANGUP = getattr(signal, "SIGHUP", None)
STOP_SIGNALS: list[int] = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]
"""Ctrl-C, `kill`, a closed terminal and Ctrl-Break, as far as this system has them."""

SIGNALLED = 128
"""A program that a signal stopped exits with this plus the signal's number."""


class AbandonedError(Exception):
    """An `interruptible` block was left early, because a stop was requested."""


class StopRequest:
    """Records the first signal. A second one ends the program, for a user who won't wait."""

    def __init__(self) -> None:
        self.signal = 0
        self.may_abandon = False

    def __bool__(self) -> bool:
        return self.signal != 0

    def receive(self, number: int) -> None:
        # A closed terminal sends its signal twice: from the system and from the shell.
        if self.signal and number != HANGUP:
            raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(SIGNALLED + number)
        self.signal = self.signal or number
        if self.may_abandon:
            self.may_abandon = False
            raise AbandonedError


_request: ContextVar[StopRequest | None] = ContextVar("stop request", default=None)


@contextmanager
def stop_on(signals: Iterable[int]) -> Iterator[StopRequest]:
    """Turn these signals into a request to stop, for as long as the block runs."""
    request = StopRequest()
    token = _request.set(request)
    try:
        with handling(request.receive, *signals):
            yield request
    finally:
        _request.reset(token)


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise AbandonedError inside this block as soon as a stop is requested."""
    request = _request.get()
    if request is None:
        yield
        return
    try:
        request.may_abandon = True
        if request:
            raise AbandonedError
        yield
    finally:
        request.may_abandon = False


@contextmanager
def handling(handler: Callable[[int], None], *signals: int) -> Iterator[None]:
    """Call `handler` with the number of any of these signals that comes while the block runs.

    A signal that is ignored, as under `nohup`, stays so. Only the main thread gets signals.
    """
    is_main = threading.current_thread() is threading.main_thread()
    previous = {
        number: signal.signal(number, lambda received, _frame: handler(received))
        for number in signals
        if is_main and signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield
    finally:
        for number, old in previous.items():
            signal.signal(number, old)
