// Loads the VM, and gives each control of the page its job.

import { byId } from "./dom.ts";
import { Library } from "./library.ts";
import { listenToPrompt } from "./output.ts";
import { Playground } from "./playground.ts";

const element = (id: string) => byId(id, HTMLElement);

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
  for (const action of ["run", "stop", "collect", "back"] as const) {
    element(action).onclick = () => {
      playground[action]();
    };
  }
  for (const move of ["into", "over"] as const) {
    element(move).onclick = () => {
      playground.step(move);
    };
  }
  element("to-line").onclick = () => {
    playground.step({ to_line: playground.editor.cursorLine });
  };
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
  new Library(playground).start();
}

try {
  const response = await fetch(new URL("upvale.wasm", import.meta.url));
  start(new Playground(await WebAssembly.compile(await response.arrayBuffer())));
} catch (error) {
  const advice = "It needs a web server, and a browser from 2024 or later.";
  element("lesson").textContent = `The VM could not be loaded. ${advice} ${String(error)}`;
}
