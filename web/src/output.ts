// The transcript, and the REPL's line below it.

import { html } from "./dom.ts";
import type { Failure, Line } from "./protocol.ts";
import { count } from "./wording.ts";

const MAX_ENTRIES = 2000;

export class Output {
  readonly #list: HTMLElement;
  #willScroll = false;

  constructor(list: HTMLElement) {
    this.#list = list;
  }

  clear(): void {
    this.#list.replaceChildren();
  }

  add(
    kind: "line" | "warning" | "entry" | "value" | "note" | "error",
    ...parts: (Node | string)[]
  ) {
    this.#list.append(html("div", { class: kind }, ...parts));
    if (this.#list.childElementCount > MAX_ENTRIES) this.#list.firstElementChild?.remove();
    if (this.#willScroll) return;
    this.#willScroll = true;
    requestAnimationFrame(() => {
      this.#willScroll = false;
      this.#list.scrollTop = this.#list.scrollHeight;
    });
  }

  addLines(skipped: number, lines: Line[]): void {
    if (skipped > 0) this.add("note", `${count(skipped, "line")} came too fast to show.`);
    for (const { is_error, text } of lines) this.add(is_error ? "warning" : "line", text);
  }

  /** `goTo` shows the place, if that is in the editor. */
  addFailure({ message, notes, site }: Failure, goTo?: () => void): void {
    const parts = [html("strong", {}, message), ...notes.map(note => html("span", {}, note))];
    if (site && goTo) {
      const link = html("button", { class: "place" }, `line ${String(site.line)}`);
      link.onclick = goTo;
      parts.unshift(link);
    }
    this.add("error", ...parts);
  }
}

/** Enter submits, Shift-Enter breaks the line, and the arrows go through earlier entries. */
export function listenToPrompt(input: HTMLTextAreaElement, submit: (entry: string) => void): void {
  const history: string[] = [];
  let position = 0;
  const fit = () => (input.rows = Math.min(input.value.split("\n").length, 6));
  input.oninput = fit;
  input.onkeydown = event => {
    const { value, selectionStart } = input;
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") {
      if (value.trim()) {
        position = history.push(value);
        submit(value);
      }
    } else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) {
      if (position === 0) return;
      position--;
    } else if (event.key === "ArrowDown" && !value.slice(selectionStart).includes("\n")) {
      if (position === history.length) return;
      position++;
    } else {
      return;
    }
    event.preventDefault();
    input.value = history[position] ?? "";
    fit();
  };
}
