/** Decides when the next generation is due, and how much of each frame the simulation gets. */

/** @import { Timeline } from "./timeline.js" */

/** Up to 2^this generations a second all are shown. Above it, each frame takes a longer step. */
const LOG_FRAME_RATE = 6;
/** While a jump is on its way, speed matters more than a smooth picture. */
const WORK_MILLISECONDS = { playing: 20, jumping: 50 };

export class Playback {
  isPlaying = false;
  /** The speed is 2^this generations a second, if the computer keeps up. */
  logSpeed = 0;
  #timeline;
  #nextDue = 0;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  get isRunning() {
    return this.isPlaying || this.#timeline.isBusy;
  }

  play() {
    this.isPlaying = true;
    this.#nextDue = 0;
  }

  /** This also stops a jump, at the generation that it has reached. */
  pause() {
    this.isPlaying = false;
    this.#timeline.stop();
  }

  /** @param {bigint} generation */
  jumpTo(generation) {
    this.pause();
    this.#timeline.goTo(generation);
  }

  /**
   * Do the work of one frame.
   * @param {number} now In milliseconds.
   */
  tick(now) {
    const timeline = this.#timeline;
    if (this.isPlaying && !timeline.isBusy && now >= this.#nextDue) {
      const logStep = Math.max(this.logSpeed - LOG_FRAME_RATE, 0);
      timeline.goTo(timeline.current.generation + (1n << BigInt(logStep)));
      // Counting from when a step was due keeps the speed even, but lost time is not made up.
      const interval = 1000 / 2 ** (this.logSpeed - logStep);
      this.#nextDue = (now - this.#nextDue < interval ? this.#nextDue : now) + interval;
    }
    timeline.work(this.isPlaying ? WORK_MILLISECONDS.playing : WORK_MILLISECONDS.jumping);
  }
}
