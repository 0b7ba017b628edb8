"""Prints results as Markdown tables, a row as soon as it is known."""

from statistics import geometric_mean


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def row(*cells):
    print("| " + " | ".join("" if cell is None else str(cell) for cell in cells) + " |", flush=True)


def seconds(value):
    return f"{value:.3f}" if value < 1 else f"{value:.2f}"


def engine_time(result):
    return result and seconds(result.seconds)


def process_time(result):
    return result and seconds(result.process_seconds)


def memory(result):
    return result and f"{result.megabytes:,.0f}"


def times(ratio):
    return ratio and (f"{ratio:.2f}×" if ratio < 10 else f"{ratio:.0f}×")


def speedup(ours, theirs):
    return theirs and theirs.seconds / ours.seconds


def mean(ratios):
    return times(geometric_mean(ratios)) if all(ratios) else None
