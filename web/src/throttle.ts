// Keeps a program that prints without end from flooding the page, which must stay able to stop it.

import type { Line, Report } from "./protocol.ts";

const WINDOW_MS = 250;
/** In each window this many lines go out at once, and of the rest only the last this many. */
const LINES = 250;
const MAX_LINE_UNITS = 10_000;

export function clip(text: string): string {
  const rest = text.length - MAX_LINE_UNITS;
  return rest > 0 ? `${text.slice(0, MAX_LINE_UNITS)}… and ${String(rest)} more characters` : text;
}

export class Throttle {
  readonly #post: (report: Report) => void;
  #held: Line[] = [];
  #skipped = 0;
  #sent = 0;
  #windowEnd = 0;

  constructor(post: (report: Report) => void) {
    this.#post = post;
  }

  add(line: Line): void {
    if (performance.now() > this.#windowEnd) {
      this.flush();
      this.#windowEnd = performance.now() + WINDOW_MS;
      this.#sent = 0;
    }
    if (this.#held.push({ ...line, text: clip(line.text) }) > LINES) {
      this.#held.shift();
      this.#skipped++;
    }
    if (this.#sent++ < LINES) this.flush();
  }

  flush(): void {
    if (this.#held.length === 0) return;
    this.#post({ type: "lines", skipped: this.#skipped, lines: this.#held });
    [this.#held, this.#skipped] = [[], 0];
  }
}
