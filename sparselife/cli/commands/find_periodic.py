"""`sparselife find-periodic`: find a still life, an oscillator or a spaceship to order."""

from typing import Annotated

import typer

from sparselife.cells import Bounds
from sparselife.cli import options, questions, summary
from sparselife.cli.console import CommandError
from sparselife.cli.output import PatternOutput
from sparselife.pattern import Pattern
from sparselife.solve import periodic
from sparselife.solve.spacetime import area, cells_in, check_size, two_state_rule


def find_periodic(
    size: Annotated[
        str,
        typer.Argument(
            metavar="WxH", show_default=False, help="The box that holds all phases: 9x7, or 9."
        ),
    ],
    period: Annotated[
        int, options.count_option("--period", positive=True, help="The least period.")
    ] = 1,
    move: Annotated[
        str, typer.Option("--move", metavar="DX,DY", help="How far right and down in a period.")
    ] = "0,0",
    symmetry: Annotated[
        str,
        typer.Option(
            "--symmetry", metavar="NAME", help=f"One of {', '.join(periodic.SYMMETRIES)}."
        ),
    ] = "C1",
    around: Annotated[
        str | None,
        typer.Option(
            "--around",
            metavar="PATTERN",
            help="Keep the live and dead cells in this pattern's bounds, and add cells around it.",
        ),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(
            "--at",
            metavar="X,Y",
            help="Put --around this far from the box's top-left cell. By default it is centred.",
        ),
    ] = None,
    max_population: Annotated[
        int | None, options.count_option("--max-population", help="Of the first phase.")
    ] = None,
    timeout: questions.TimeoutOption = None,
    rule: options.RuleOption = None,
    alive: options.AliveOption = None,
    output_name: questions.OutputOption = None,
    format: options.FormatOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find a still life, an oscillator or a spaceship to order, or prove that there is none."""
    options.check_one_use_of_standard_output(output_name, as_json)
    output = PatternOutput(output_name, format, inputs=[around])
    if at is not None and around is None:
        raise CommandError("--at places the pattern of --around, which is missing")
    dx, dy = _parse_pair(move, "--move")
    if around is None:
        given = Pattern() if rule is None else Pattern(rule=rule)
    else:
        given = options.read_pattern(around, rule, alive)
    parsed = two_state_rule(given)
    box = periodic.periodic_box(*options.parse_sides(size), parsed)
    check_size(parsed, area(box), "take a smaller box")  # The next lines list the given cells.
    kept = _place(given.bounds, box, at) if given.bounds else None
    live = set(Pattern(given.cells).normalized().shift(kept.x, kept.y)) if kept else set()

    with questions.searching() as progress:
        found = periodic.find_periodic(
            box.width,
            box.height,
            period=period,
            displacement=(dx, dy),
            symmetry=symmetry,
            alive=live,
            dead=set(cells_in(kept)) - live if kept else (),
            max_population=max_population,
            rule=given.rule,
            timeout=timeout,
            on_progress=progress,
        )

    demands = [f"period {period:,}"]
    if dx or dy:
        demands.append(f"displacement ({dx}, {dy})")
    if symmetry != "C1":
        demands.append(f"symmetry {symmetry}")
    if max_population is not None:
        demands.append(f"at most {max_population:,} cells")
    if kept:
        demands.append(f"the given cells in {summary.in_words(kept)}")
    proof = (
        f"under {given.rule}, nothing whose phases all fit {summary.in_words(box)} "
        f"has {' and '.join(demands)}"
    )
    asked = {
        "rule": given.rule,
        "box": box._asdict(),
        "period": period,
        "displacement": [dx, dy],
        "symmetry": symmetry,
        "max_population": max_population,
        "around": kept and kept._asdict(),
    }
    questions.report(found, proof, asked, output, as_json)


def _place(bounds: Bounds, box: Bounds, at: str | None) -> Bounds:
    """Return where in the box the given pattern's bounds go."""
    spare_x, spare_y = box.width - bounds.width, box.height - bounds.height
    x, y = (spare_x // 2, spare_y // 2) if at is None else _parse_pair(at, "--at")
    if not (0 <= x <= spare_x and 0 <= y <= spare_y):
        raise CommandError(
            f"the pattern of --around is {bounds.width:,} x {bounds.height:,}, and does not fit "
            f"the box of {box.width} x {box.height}{f' at {at}' if at else ''}"
        )
    return Bounds(box.x + x, box.y + y, bounds.width, bounds.height)


def _parse_pair(text: str, option: str) -> list[int]:
    return options.parse_integers(text, 2, option, "two whole numbers, like 2,0")
