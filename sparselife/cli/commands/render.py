"""`sparselife render`: a picture, an animation or a web page in a file."""

import sys
from typing import Annotated, Any

import typer

from sparselife import limits
from sparselife.cells import Bounds
from sparselife.cli import console, options
from sparselife.cli.console import CommandError, progress_bar
from sparselife.cli.output import Output
from sparselife.errors import quoted
from sparselife.pattern import Pattern, to_data
from sparselife.pictures import framing
from sparselife.pictures.framing import USUAL_FRAMES, Style, checked_style

_KINDS = ("png", "svg", "gif", "html")


def render(
    source: options.PatternArgument,
    output_name: Annotated[
        str, options.output_option("A .png, .svg, .gif or .html file; - for standard output.")
    ],
    format: Annotated[
        str | None,
        options.advanced_option(
            "--format",
            metavar="NAME",
            help="png, svg, gif or html. By default the extension, or for -o - png or gif.",
        ),
    ] = None,
    generations: Annotated[int, options.generations_option("How far to advance first.")] = 0,
    frames: Annotated[
        int | None,
        options.count_option(
            "--frames",
            positive=True,
            help="A GIF's length, cut to whole periods. A PNG or SVG shows so many side by side.",
        ),
    ] = None,
    step: Annotated[
        int | None,
        options.count_option("--step", positive=True, help="Generations a frame. By default, 1."),
    ] = None,
    fps: Annotated[
        float | None,
        typer.Option("--fps", metavar="N", help="Frames a second, up to 50. By default, 10."),
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Move with the pattern, as for a spaceship.")
    ] = False,
    window: Annotated[
        str | None,
        typer.Option("--window", metavar="X,Y,W,H", help="Show only this rectangle of cells."),
    ] = None,
    fit: Annotated[
        str,
        options.advanced_option(
            "--fit", metavar="PART", help="all, or bulk to leave out far strays."
        ),
    ] = "all",
    caption: Annotated[
        bool, typer.Option("--caption", help="Add the name, rule, generation and population.")
    ] = False,
    counts: Annotated[
        bool, typer.Option("--counts", help="Write each cell's number of live neighbours.")
    ] = False,
    changes: Annotated[
        bool, typer.Option("--changes", help="Ring the next births, and cross the next deaths.")
    ] = False,
    size: Annotated[
        str | None,
        typer.Option("--size", metavar="WxH", help="The image in pixels: 800x600, or 800."),
    ] = None,
    cell_size: Annotated[
        int | None, options.count_option("--cell-size", positive=True, help="A cell in pixels.")
    ] = None,
    theme: Annotated[
        str | None,
        typer.Option("--theme", metavar="NAME", help="light or dark. A page follows its reader."),
    ] = None,
    grid_lines: Annotated[
        bool,
        options.advanced_option("--grid-lines/--no-grid-lines", help="Lines between large cells."),
    ] = True,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    engine: options.EngineOption = "auto",
    max_memory: options.MaxMemoryOption = None,
    threads: options.ThreadsOption = None,
) -> None:
    """Draw a pattern as PNG or SVG, animate it as GIF, or make a web page that plays it."""
    output = Output(output_name, inputs=[source])
    if format not in (None, *_KINDS):
        raise CommandError(f"there is no format {quoted(format)}: choose {', '.join(_KINDS)}")
    is_animated = bool(frames or step or follow or fps is not None)
    kind = format or output.kind(*_KINDS, standard="gif" if is_animated else "png")
    if (is_animated and kind == "html") or (fps is not None and kind != "gif"):
        option = "--frames, --step or --follow" if fps is None else "--fps"
        raise CommandError(f"a .{kind} file takes no {option}: give -o a .gif file")
    if output.is_standard and kind in ("png", "gif") and sys.stdout and sys.stdout.isatty():
        raise CommandError("a terminal can't show an image: redirect it, or give -o a file")
    looks: dict[str, Any] = {
        "window": None if window is None else _parse_window(window),
        "size": None if size is None else options.parse_sides(size, "pixels, like 800x600 or 800"),
        "cell_size": cell_size,
        "theme": "light" if theme is None else theme,
        "grid_lines": grid_lines,
        "fit": fit,
        "caption": caption,
        "counts": counts,
        "changes": changes,
    }
    running: dict[str, Any] = {"engine": engine, "threads": threads, "max_memory": max_memory}
    style = checked_style(**looks)
    if kind == "html" and style != Style(theme=style.theme):
        raise CommandError(
            "a web page has its own controls: of a picture's options it takes --theme"
        )
    start = options.read_pattern(source, rule, alive)
    if is_animated or kind == "gif":
        looks |= {"step": step or 1, "fps": 10 if fps is None else fps, "follow": follow}
        start.animate(frames, **looks)  # This checks the options before any work is spent.
        last = generations + ((frames or 2) - 1) * looks["step"]
        limits.checked_integer(start.generation + last, "the last frame's generation")
        _animate(_advanced(start, generations, running), output, kind, frames, looks | running)
    elif kind == "html":
        output.save(_advanced(start, generations, running).play(theme=theme or "auto").save, kind)
    else:
        _draw(_advanced(start, generations, running), output, kind, style)


def _parse_window(text: str) -> Bounds:
    form = "X,Y,WIDTH,HEIGHT, like -20,-10,40,20"
    return Bounds(*options.parse_integers(text, 4, "--window", form))


def _advanced(start: Pattern, generations: int, running: dict[str, Any]) -> Pattern:
    with progress_bar("generation", start.generation, start.generation + generations) as report:
        return start.advance(generations, on_progress=report, **running)


def _animate(
    first: Pattern, output: Output, kind: str, frames: int | None, keywords: dict[str, Any]
) -> None:
    end = first.generation + (frames or USUAL_FRAMES) * keywords["step"]
    with progress_bar("generation", first.generation, end) as report:
        # The search for a period may look beyond the last frame.
        animation = first.animate(frames, on_progress=lambda at: report(min(at, end)), **keywords)
        output.save(animation.save, kind)


def _draw(pattern: Pattern, output: Output, kind: str, style: Style) -> None:
    from sparselife.pictures import images

    data = to_data(pattern)
    sizing = images.sizing_of_still(data, style)
    sheet = images.picture(data, sizing)
    with output.opened() as file:
        file.write(sheet.svg() if kind == "svg" else sheet.png())
    if style.fit == "bulk" and (outside := framing.count_outside(data.cells, sizing.window)):
        console.note(framing.outside_note(outside, data.cells.population))
