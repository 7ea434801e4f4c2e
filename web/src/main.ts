// Loads the VM, and gives each control of the page its job.

import { byId, html } from "./dom.ts";
import { EXAMPLES } from "./examples.ts";
import { listenToPrompt } from "./output.ts";
import { Playground } from "./playground.ts";
import type { Language } from "./protocol.ts";

const element = (id: string) => byId(id, HTMLElement);

function offerExamples(playground: Playground): void {
  const examples = byId("example", HTMLSelectElement);
  const languages = byId("language", HTMLSelectElement);
  examples.append(...EXAMPLES.map(({ title }) => new Option(title)));
  // What was typed into each example, so that looking at another loses nothing.
  const drafts = new Map<object, string>();
  let shown: object | undefined;

  const open = () => {
    const language = languages.value as Language;
    EXAMPLES.forEach(({ programs }, index) => {
      examples.item(index)?.toggleAttribute("disabled", !(language in programs));
    });
    if (examples.selectedOptions[0]?.disabled) examples.selectedIndex = 0;
    const example = EXAMPLES[examples.selectedIndex];
    const program = example?.programs[language];
    if (!example || !program) return;
    const parts = example.lesson
      .split("`")
      .map((text, at) => (at % 2 ? html("code", {}, text) : text));
    element("lesson").replaceChildren(...parts);
    const buttons = program.tries.map(entry => {
      const button = html("button", {}, entry);
      button.onclick = () => {
        playground.enter(entry);
      };
      return button;
    });
    element("tries").replaceChildren("Try", ...buttons);
    if (shown) drafts.set(shown, playground.editor.source);
    shown = program;
    playground.load(drafts.get(program) ?? program.source, language);
    playground.run();
  };
  examples.onchange = languages.onchange = open;
  open();
}

function listenToTabs(): void {
  const tabs = document.querySelectorAll<HTMLElement>("[role=tab]");
  for (const chosen of tabs) {
    chosen.onclick = () => {
      for (const tab of tabs) {
        tab.ariaSelected = String(tab === chosen);
        element(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
      }
    };
  }
}

function start(playground: Playground): void {
  for (const action of ["run", "stop", "collect"] as const) {
    element(action).onclick = () => {
      playground[action]();
    };
  }
  document.onkeydown = event => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    playground.run();
  };
  document.onpointerover = ({ target }) => {
    const line = (target as Element).closest("[data-line]")?.getAttribute("data-line");
    playground.editor.point(line ? Number(line) : null);
  };
  listenToPrompt(byId("prompt", HTMLTextAreaElement), entry => {
    playground.enter(entry);
  });
  listenToTabs();
  offerExamples(playground);
}

try {
  const response = await fetch(new URL("upvale.wasm", import.meta.url));
  start(new Playground(await WebAssembly.compile(await response.arrayBuffer())));
} catch (error) {
  const advice = "It needs a web server, and a browser from 2024 or later.";
  element("lesson").textContent = `The VM could not be loaded. ${advice} ${String(error)}`;
}
