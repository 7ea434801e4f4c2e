// The pauses that stepping has come through. The VM reaches each by running the program again.

import type { Action, Journey, Move } from "./protocol.ts";

/** Stands for the end of the program among the steps. */
const END = Number.MAX_SAFE_INTEGER;

export class Trail {
  readonly source: string;
  #steps: number[] = [];
  #deeds: Journey["deeds"] = [];

  constructor(source: string) {
    this.source = source;
  }

  get #step(): number {
    return this.#steps.at(-1) ?? 1;
  }

  get hasEnded(): boolean {
    return this.#step === END;
  }

  get canGoBack(): boolean {
    return this.#steps.length > 1 || (this.#step > 1 && !this.hasEnded);
  }

  /** `step` is null at the end of the program. */
  arrive(step: number | null): void {
    if (this.#steps.at(-1) !== (step ?? END)) this.#steps.push(step ?? END);
  }

  /** The first step or step over only goes to the first statement. */
  onward(move: Move): Journey {
    const journey = this.again();
    return this.#steps.length === 0 && typeof move === "string"
      ? journey
      : { ...journey, onward: move };
  }

  /** Undoes the last move, or with none left goes to the statement before. */
  back(): Journey {
    const left = this.#steps.pop() ?? 1;
    if (this.#steps.length === 0) this.#steps.push(Math.max(1, left - 1));
    this.#deeds = this.#deeds.filter(({ step }) => step <= this.#step);
    return this.again();
  }

  act(action: Action): Journey {
    this.#deeds.push({ step: this.#step, action });
    return this.again();
  }

  again(): Journey {
    return { source: this.source, from: this.#step, onward: null, deeds: this.#deeds };
  }
}
