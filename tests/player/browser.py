"""Chromium, and the player's page as a user sees it."""

import io
import shutil
from contextlib import contextmanager

from PIL import Image

import sparselife as sl

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
CELL = 24  # pixels, when a small pattern is fitted

# These drive the player's modules without its page.
FUNCTIONS = """
function reach(timeline, generation) {
  for (timeline.jumpTo(BigInt(generation)); timeline.isBusy; ) timeline.tick(0);
  return toRle(timeline.current, timeline.pattern);
}

const functions = {
  run(pattern, { generations, milliseconds = 1000, maxNodes }) {
    const [start] = pattern.keyframes;
    const simulation = new Simulation(start, pattern.rule, maxNodes);
    simulation.target += BigInt(generations);
    const deadline = performance.now() + 60_000;
    let slices = 0;
    for (; simulation.isBusy && performance.now() < deadline; slices++) {
      simulation.work(milliseconds, () => [start]);
    }
    const [first, last] = [start, simulation.current].map((shown) => toRle(shown, pattern));
    return { first, last, slices, nodes: start.tree.nodes.count };
  },

  editRunUndo(pattern, { maxNodes }) {
    const timeline = new Timeline(pattern, maxNodes);
    reach(timeline, 10);
    timeline.beginEdit();
    timeline.setCells([{ x: -15n, y: 20n, state: 1 }]);
    reach(timeline, 200);
    const edited = reach(timeline, 11);
    timeline.undo();
    const undone = [10, 200, 1].map((generation) => reach(timeline, generation));
    timeline.redo();
    return [edited, ...undone, reach(timeline, 12)];
  },

  stepBack(pattern, { start, steps, maxNodes }) {
    const timeline = new Timeline(pattern, maxNodes);
    reach(timeline, start);
    return Array.from({ length: steps }, (_, step) => {
      timeline.jumpTo(BigInt(start - step - 1));
      const replayed = Number(timeline.target - timeline.current.generation);
      return { replayed, rle: reach(timeline, timeline.target) };
    });
  },

  async open(_, { text, generations }, rules) {
    try {
      const timeline = new Timeline(await fromRle(text, rules));
      const first = timeline.current.generation;
      return [reach(timeline, first), reach(timeline, first + BigInt(generations))];
    } catch (error) {
      if (error instanceof RangeError) return { refusal: error.message };
      throw error;
    }
  },

  dots({ keyframes: [{ tree }] }, { box, level }) {
    const [left, top, right, bottom] = box.map(BigInt);
    const { corner, columns, nodes } = dotsIn(tree, { left, top, right, bottom }, level);
    return {
      corner: [String(corner.x), String(corner.y)],
      columns,
      populations: Array.from(nodes, (node) => tree.nodes.live[node]),
      cropped: Number(tree.cropped({ left, top, right, bottom }).population),
    };
  },

  generations: (_, { texts }) =>
    texts.map((text) => {
      try { return String(parseGeneration(text, 0n)); } catch ({ name }) { return name; }
    }),
};

globalThis.call = async (text) => {
  const [name, pattern, encodedRules, options] = JSON.parse(text);
  const rules = new Rules(encodedRules);
  return JSON.stringify(await functions[name](await decodePattern(pattern, rules), options, rules));
};
"""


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
        quoted = f'"{name}"'
        return self.frame.locator(f"button[aria-label={quoted}], [open] button:text-is({quoted})")

    def click(self, *names):
        """Click with the mouse, but spare Playwright its wait for a button to hold still."""
        for name in names:
            self.page.mouse.click(*self._middle_of(self.button(name)))

    def _middle_of(self, locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    @property
    def middle(self):
        return self._middle_of(self.frame.locator("#board"))

    def drag(self, start, end):
        """Both points are in cells of the usual size from the middle of the board."""
        (x, y), mouse = self.middle, self.page.mouse
        mouse.move(x + start[0] * CELL, y + start[1] * CELL)
        mouse.down()
        mouse.move(x + end[0] * CELL, y + end[1] * CELL)
        mouse.up()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def settle(self):
        """Wait until the page shows the outcome of what was done to it."""
        self.frame.evaluate(
            "async () => { do await new Promise(requestAnimationFrame); "
            "while (stage.ariaBusy === 'true'); }"
        )

    def wait_until(self, keeping):
        self.settle()
        self.frame.wait_for_function("(it) => document.body.dataset.keeping === it", arg=keeping)

    def wait_for_message(self, text):
        """The message is then taken away, so that the same one can be awaited again."""
        self.frame.wait_for_function(
            "(text) => message.textContent.includes(text) && !(message.textContent = '')", arg=text
        )

    def screenshot(self):
        self.settle()
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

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
        self.click("Copy RLE")
        self.wait_for_message("Copied")
        return sl.loads(self.page.evaluate("navigator.clipboard.readText()"))

    def paste(self, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        self.press("ControlOrMeta+v")

    def saved(self, choice, folder):
        """Return the path of the file that a choice in the Save dialog downloads."""
        self.settle()
        with self.page.expect_download() as download:
            self.click("Save", choice)
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        self.settle()
        return path
