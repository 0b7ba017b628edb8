/**
 * Keeps the user's edits in the browser's storage, under a key for this page alone.
 *
 * A player in a notebook is a sandboxed frame, which has no storage. There the few lines in
 * frame.html hand it a port, and store what it sends.
 */

import { encodePattern } from "./encoding.js";

/** @import { Pattern } from "./timeline.js" */
/**
 * Edits are "kept" in the storage. Where that fails, they are "unsaved" until "saved" as a file.
 * @typedef {"original" | "keeping" | "kept" | "unsaved" | "saved"} Keeping
 */

export class Keeper {
  /** @type {Keeping} */
  state = "original";
  /** Called when a write has changed the state. */
  onChange = () => {};
  /** @type {string | null} */
  #found = null;
  /** @type {(text: string) => unknown} */
  #onFound = () => {};
  /** @type {MessagePort | null} */
  #notebook = null;
  /** @type {Pattern | null} */
  #latest = null;
  #writing = Promise.resolve();
  #key;

  /** @param {string} pageId It differs between pages that are saved to one path. */
  constructor(pageId) {
    this.#key = `sparselife ${location.pathname} ${pageId}`;
    /** @param {string | null} text */
    const find = (text) => {
      this.#found = text;
      if (text) this.#onFound(text);
    };
    try {
      find(localStorage.getItem(this.#key));
    } catch {
      // Storage is forbidden here, which the first edit will show.
    }
    addEventListener("storage", ({ key, newValue }) => key === this.#key && find(newValue));
    addEventListener("message", ({ source, ports, data }) => {
      if (source !== window.parent || data?.sparselife === undefined) return;
      [this.#notebook] = ports;
      find(data.sparselife);
    });
    addEventListener("beforeunload", (event) => {
      if (this.state === "keeping" || this.state === "unsaved") event.preventDefault();
    });
  }

  /**
   * Pass on what an earlier visit has stored, and from then on what another tab stores.
   * @param {(text: string) => unknown} onFound
   */
  async whenFound(onFound) {
    this.#onFound = onFound;
    if (this.#found) await onFound(this.#found);
  }

  /**
   * Store a pattern, unless it is the one that was stored last.
   * @param {Pattern | null} pattern Null stands for the page's original, which needs no storing.
   */
  keep(pattern) {
    if (pattern === this.#latest) return;
    this.#latest = pattern;
    if (this.state !== "unsaved") this.state = "keeping";
    // The cells are read at once, since a garbage collection may follow.
    const text = pattern && encodePattern(pattern);
    this.#writing = this.#writing.then(async () => {
      const isStored = await this.#store(await text);
      if (pattern !== this.#latest) return;
      this.state = !pattern ? "original" : isStored ? "kept" : "unsaved";
      this.onChange();
    });
  }

  /**
   * Take note that a pattern is safe already, in the storage or in a file.
   * @type {(pattern: Pattern, state: Keeping) => void}
   */
  note(pattern, state) {
    this.#latest = pattern;
    this.state = state;
  }

  /** Give the keyboard back to the notebook, if there is one. */
  leave() {
    this.#notebook?.postMessage({ leave: true });
  }

  /**
   * Returns whether the text is stored.
   * @type {(text: string | null) => Promise<boolean>}
   */
  async #store(text) {
    const notebook = this.#notebook;
    if (notebook) {
      notebook.postMessage({ text });
      return new Promise((resolve) => {
        notebook.onmessage = ({ data }) => resolve(data);
      });
    }
    try {
      if (text) localStorage.setItem(this.#key, text);
      else localStorage.removeItem(this.#key);
      return true;
    } catch {
      return false;
    }
  }
}
