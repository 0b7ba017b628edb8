import json
import os
from itertools import count

import pytest

from sparselife.pattern import to_data
from sparselife.player.encoding import encode_pattern, encode_rules
from sparselife.player.page import joined_modules
from tests.player.browser import CHROMIUM, FUNCTIONS, PlayerPage, launched_chromium


@pytest.fixture(scope="package")
def context():
    """Playwright keeps an event loop running, which must end before other tests start theirs."""
    if not CHROMIUM:
        verdict = pytest.fail if os.environ.get("SPARSELIFE_REQUIRE_BROWSER") else pytest.skip
        verdict("needs Chromium on the PATH")
    with launched_chromium() as chromium:
        yield chromium.new_context(
            has_touch=True,
            offline=True,
            permissions=["clipboard-read", "clipboard-write"],
            reduced_motion="reduce",
        )


@pytest.fixture(scope="package")
def shared_tab(context):
    """One tab for all pages, since starting a renderer costs more than most tests."""
    return context.new_page()


@pytest.fixture(scope="package")
def call(context):
    """Calls one of FUNCTIONS with a pattern, the rules of its page and options."""
    tab = context.new_page()
    modules = joined_modules("rules.js", "timeline.js", "rle.js", "painter.js")
    tab.add_script_tag(content=modules + FUNCTIONS, type="module")
    tab.wait_for_function("() => globalThis.call !== undefined")

    def called(name, pattern, **options):
        data = to_data(pattern)
        arguments = [name, json.dumps(encode_pattern(data)), encode_rules(data.rule), options]
        return json.loads(tab.evaluate("(text) => call(text)", json.dumps(arguments)))

    return called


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
    shared_tab.bring_to_front()  # Behind the tab of `call`, it would get one frame a second.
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
