"""The command line. Each command parses its arguments, calls the library and prints."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand, TyperGroup

import sparselife
from sparselife.cli import console

COMMANDS = (
    *("run", "board", "diff", "info", "convert", "patterns", "random"),
    *("analyze", "find", "split", "search"),
    *("predecessor", "find-periodic"),
    *("watch", "render", "population"),
)
"""The command `run` is the function `run` in the module `run`, and so on."""


def main(arguments: list[str] | None = None) -> NoReturn:
    _tune_process()
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    # Building a command takes Typer milliseconds, so build only the one that is called.
    app = _app([arguments[0]] if arguments[0] in COMMANDS else list(COMMANDS))
    sys.exit(console.guarded(lambda: app(arguments, prog_name="sparselife", standalone_mode=False)))


def _tune_process() -> None:
    # We use no BLAS, and each of its threads would take 40 MB of address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for cycles among imported modules, on the way in and out, is a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _app(commands: list[str]) -> typer.Typer:
    app = typer.Typer(
        cls=_Group,
        add_completion=len(commands) > 1,  # Its options belong to the top level alone.
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_common_options)
    for name in commands:
        function = name.replace("-", "_")
        module = import_module(f"sparselife.cli.commands.{function}")
        app.command(name, cls=_Command)(getattr(module, function))
    return app


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_flag_types(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_flag_types(super().get_params(ctx))


def _without_flag_types(parameters: list[Any]) -> list[Any]:
    """Keep the help from showing `<bool>` after each flag."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


def _print_version(asked: bool) -> None:
    if asked:
        console.out(f"sparselife {sparselife.__version__}")
        raise typer.Exit


def _common_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Conway's Game of Life on an infinite board. Try: sparselife run glider -g 4"""
