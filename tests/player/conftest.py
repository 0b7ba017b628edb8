import os
from itertools import count

import pytest

from tests.player.browser import CHROMIUM, PlayerPage, launched_chromium


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, which must end before other modules start theirs."""
    if not CHROMIUM:
        verdict = pytest.fail if os.environ.get("SPARSELIFE_REQUIRE_BROWSER") else pytest.skip
        verdict("needs Chromium on the PATH")
    with launched_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def shared_tab(browser):
    """One tab for a whole module, since starting a renderer costs more than most tests."""
    context = browser.new_context(
        viewport={"width": 800, "height": 500},
        has_touch=True,
        offline=True,
        permissions=["clipboard-read", "clipboard-write"],
        reduced_motion="reduce",
    )
    return context.new_page()


@pytest.fixture
def tab(shared_tab):
    """The test fails if the page throws, logs anything, or asks for anything but its own file."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: request.url.startswith("file:") or problems.append(request.url),
    }
    for event, listener in listeners.items():
        shared_tab.on(event, listener)
    shared_tab.set_viewport_size({"width": 800, "height": 500})
    yield shared_tab
    for event, listener in listeners.items():
        shared_tab.remove_listener(event, listener)
    assert not problems


@pytest.fixture
def play(tab, tmp_path):
    """Saves a pattern's player and opens it."""
    numbers = count()

    def opened(pattern, **options):
        path = tmp_path / f"{next(numbers)}.html"
        pattern.play(**options).save(path)
        tab.goto(path.as_uri())
        return PlayerPage(tab)

    return opened
