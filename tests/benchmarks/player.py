"""How fast the player opens and plays in Chromium: python -m tests.benchmarks.player"""

import tempfile
import time
from pathlib import Path
from statistics import median

import sparselife as sl
from tests.benchmarks.report import heading, row, seconds, times
from tests.player.browser import CHROMIUM, PlayerPage, launched_chromium
from tests.strategies import grid_soup

OPENING_GOAL = 1  # seconds
FRAME_RATE_GOAL = 30
PLAYED_GENERATIONS = 200  # A soup is at its busiest early on.

_COUNT_FRAMES = """(last) => new Promise((resolve) => {
  const began = performance.now();
  let frames = 0;
  new MutationObserver((_, observer) => {
    frames++;
    if (generation.title < last) return;
    resolve((1000 * frames) / (performance.now() - began));
    observer.disconnect();
    play.click();
  }).observe(generation, { childList: true });
  play.click();
})"""


def opened(browser, path):
    """The player in a fresh tab, and the seconds from asking for it until it has been drawn."""
    tab = browser.new_page(
        viewport={"width": 1280, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    began = time.perf_counter()
    tab.goto(path.as_uri())
    player = PlayerPage(tab)
    player.settle()
    return player, time.perf_counter() - began


def opening_seconds(browser, path, pattern):
    player, elapsed = opened(browser, path)
    assert player.number("population") == pattern.population
    player.page.close()
    return elapsed


def frame_rate(browser, path, pattern):
    """The frames a second that show a new generation, at the speed of one generation a frame."""
    player, _ = opened(browser, path)
    player.frame.get_by_label("Speed").fill("6")
    rate = player.frame.evaluate(_COUNT_FRAMES, PLAYED_GENERATIONS)
    shown = player.copied()
    assert shown == pattern.advance(shown.generation)
    player.page.close()
    return rate


def main(repeats=3):
    if not CHROMIUM:
        print("Left out: this needs Chromium on the PATH.")
        return
    with tempfile.TemporaryDirectory() as folder, launched_chromium() as browser:

        def measured(measure, pattern):
            path = Path(folder, "player.html")
            pattern.play().save(path)
            figure = median(measure(browser, path, pattern) for _ in range(repeats))
            return figure, round(path.stat().st_size / 1000)

        heading("Opening a player", "Pattern", "Page, kB", "Seconds", "Better than the goal")
        gun = sl.named("gosper-glider-gun").advance(10**30)
        for name, pattern in [("glider", sl.named("glider")), ("gun at 10^30", gun)]:
            elapsed, size = measured(opening_seconds, pattern)
            row(name, size, seconds(elapsed), times(OPENING_GOAL / elapsed))

        heading("Playing a 256² soup", "Rule", "Page, kB", "Frames/s", "Better than the goal")
        for rule in ("B3/S23", "B3/S23:T256,256"):
            rate, size = measured(frame_rate, sl.Pattern(grid_soup(256, 256, 0), rule=rule))
            row(rule, size, f"{rate:.1f}", times(rate / FRAME_RATE_GOAL))


if __name__ == "__main__":
    main()
