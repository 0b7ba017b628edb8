"""`sparselife watch`: the terminal viewer."""

from __future__ import annotations

import os
import signal
import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from sparselife.cli import console, options
from sparselife.cli.console import CommandError
from sparselife.pattern import Pattern, simulate
from sparselife.pictures import terminal
from sparselife.support.signals import SIGNALLED, handling

if TYPE_CHECKING:
    from sparselife.viewer.app import Viewer

_QUIT_SECONDS = 0.15
"""Quitting waits this long for a busy engine."""


def watch(
    source: Annotated[
        str | None,
        options.source_argument(
            "[PATTERN]",
            "A file, -, a bundled name, an apgcode or RLE text. By default, a blank board.",
        ),
    ] = None,
    generations: Annotated[
        int, options.generations_option("Advance this far first, and pause.")
    ] = 0,
    paused: Annotated[bool, typer.Option("--paused", help="Wait for a key to play.")] = False,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    engine: options.EngineOption = "auto",
    max_memory: options.MaxMemoryOption = None,
    threads: options.ThreadsOption = None,
) -> None:
    """Play a pattern in the terminal, or draw one, with keys to pan, zoom, jump and save."""
    from sparselife.viewer.app import Viewer
    from sparselife.viewer.playback import Playback

    if source is None:
        start, paused = Pattern(rule="B3/S23" if rule is None else rule), True
    else:
        start = options.read_pattern(source, rule, alive)
    if engine != "auto":
        simulate(start, engine=engine, max_memory=max_memory)  # An unfit engine refuses here.
    _require_terminal(reopen_input=source == "-")
    playback = Playback(
        start, partial(simulate, engine=engine, threads=threads, max_memory=max_memory)
    )
    if generations:
        playback.go_to(start.generation + generations)
    elif not paused:
        playback.play()

    viewer = Viewer(playback, console.describe)
    warned: list[str] = []  # These are repeated once the screen is gone.

    def warn(message: str) -> None:
        warned.append(message)
        viewer.tell(message, "warning")

    with console.reporting(viewer.tell, warn):
        with handling(partial(_leave, viewer), signal.SIGINT, signal.SIGTERM):
            viewer.run()
        saved_all = _finish_saves(viewer)
    for message in warned:
        console.note_warning(message)
    status = viewer.return_code or (0 if saved_all else console.UNFINISHED)
    if not playback.close(_QUIT_SECONDS):
        os._exit(status)  # A normal exit would tear Python down under a thread in native code.
    raise typer.Exit(status)


def _require_terminal(reopen_input: bool) -> None:
    advice = "`sparselife run` prints a picture, and `sparselife render` writes one"
    if reopen_input and os.isatty(1) and not os.isatty(0) and hasattr(os, "ttyname"):
        # The pattern came through a pipe, so the keys have to come from the terminal itself.
        os.dup2(os.open(os.ttyname(1), os.O_RDWR), 0)
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise CommandError(f"watch needs a terminal; {advice}")
    if not terminal.can_print(terminal.BRAILLE.alphabet) or os.environ.get("TERM") == "dumb":
        raise CommandError(f"watch needs a full-screen terminal that takes UTF-8; {advice}")


def _leave(viewer: Viewer, number: int) -> None:
    """Let Textual restore the terminal."""
    viewer.exit(return_code=SIGNALLED + number)


def _finish_saves(viewer: Viewer) -> bool:
    """Wait for files that are still being written, and say what became of each."""
    begun = [save for save in viewer.saves if save.ident]
    for save in begun:
        if save.is_alive():
            console.note(f"still writing {save.path}")
        save.join()
        if save.error:
            console.note(f"error: {save.path} was not written: {console.describe(save.error)}")
        else:
            console.note(f"saved {save.path}")
    return not (begun and begun[-1].error)
