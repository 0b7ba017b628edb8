"""Chromium, and the player's page as a user sees it."""

import shutil
from contextlib import contextmanager

import sparselife as sl

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)


@contextmanager
def launched_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


class PlayerPage:
    """`frame` holds the player. It is the page itself, or a frame of a notebook."""

    def __init__(self, page, frame=None):
        self.page, self.frame = page, frame or page.main_frame
        self.frame.wait_for_selector("#generation:not(:empty)")

    def button(self, name):
        return self.frame.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def settle(self):
        """Wait until the page shows the outcome of what was done to it."""
        self.frame.evaluate("new Promise(requestAnimationFrame)")
        self.frame.wait_for_selector("#stage[aria-busy=false]")

    def text(self, element_id):
        self.settle()
        return self.frame.text_content(f"#{element_id}")

    def number(self, element_id):
        """The generation or the population. The tooltip has it in full."""
        self.settle()
        return int(self.frame.get_attribute(f"#{element_id}", "title"))

    def wait_beyond(self, generation):
        self.frame.wait_for_function("(past) => generation.title > past", arg=generation)

    def go_to(self, generation):
        field = self.frame.get_by_label("Go to generation")
        field.fill(str(generation))
        field.press("Enter")

    def copied(self):
        """The pattern on show, as the library reads it from the clipboard."""
        self.settle()
        self.frame.evaluate("message.textContent = ''")
        self.click("Copy RLE")
        self.frame.wait_for_selector("#message:text('Copied')")
        return sl.loads(self.page.evaluate("navigator.clipboard.readText()"))
