// Connects the controls and the panes to the VM.

import { Diagram } from "./diagram/view.ts";
import { byId, html } from "./dom.ts";
import { Editor } from "./editor.ts";
import { explanationCards } from "./explanation.ts";
import { Output } from "./output.ts";
import { PolicySwitch } from "./policies.ts";
import type { Failure, Heap, Language, Picture, Report, State } from "./protocol.ts";
import { Runner } from "./runner.ts";
import { count, size } from "./wording.ts";

const MAX_MEMORY = 128 << 20;
const FILES: Record<Language, string> = { javascript: "main.js", lox: "main.lox" };
const STATES: Record<State, string> = { idle: "", running: "Running", waiting: "Timers pending" };

const element = (id: string) => byId(id, HTMLElement);

/** Spells values as the language does, and hides the REPL's `_` unless it keeps a figure alive. */
function tidy({ figures }: Picture, language: Language): void {
  for (const figure of figures) {
    figure.rows = figure.rows.filter(
      ({ name, content }) => figure.kind !== "roots" || name !== "_" || "figure" in content,
    );
    for (const { content } of language === "lox" ? figure.rows : []) {
      if ("text" in content) content.text = content.text.replace(/^(null|undefined)$/, "nil");
    }
  }
}

export class Playground {
  readonly editor = new Editor(element("editor"));
  readonly #output = new Output(element("output"));
  readonly #diagram = new Diagram(element("diagram"));
  readonly #policies = new PolicySwitch(element("policies"), element("policy-summary"), () => {
    this.run();
  });
  readonly #runner: Runner;
  #language: Language = "javascript";
  /** The source of the last run. */
  #source = "";
  /** Whether the VM has run that source and nothing else, so that policies can be compared. */
  #isComparable = false;
  #lastFailure = "";

  constructor(module: WebAssembly.Module) {
    this.#runner = new Runner(module, report => {
      this.#hear(report);
    });
  }

  load(source: string, language: Language): void {
    this.#language = language;
    this.#policies.forget();
    this.editor.load(source, language);
  }

  run(): void {
    const { source } = this.editor;
    if (source !== this.#source) this.#policies.forget();
    this.#output.clear();
    this.editor.clearError();
    this.#restart();
    [this.#source, this.#isComparable] = [source, true];
    element("explanation").replaceChildren(html("p", {}, "The program does not compile."));
    this.#runner.send({ explain: source });
    this.#runner.send({ run: source });
    this.#setState("running");
  }

  enter(entry: string): void {
    this.#output.add("entry", entry);
    [this.#isComparable, this.#lastFailure] = [false, ""];
    this.#runner.send({ enter: entry });
    this.#setState("running");
  }

  collect(): void {
    this.#runner.send("collect");
  }

  stop(): void {
    this.#startAfresh("Stopped.");
  }

  #restart(): void {
    const { policy } = this.#policies;
    this.#runner.restart({ language: this.#language, policy, max_memory: MAX_MEMORY });
    this.#diagram.forget();
    [this.#isComparable, this.#lastFailure] = [false, ""];
  }

  #startAfresh(why: string): void {
    this.#restart();
    this.#runner.send("draw");
    this.#output.add("note", `${why} The REPL goes on in a new, empty VM.`);
    this.#setState("idle");
  }

  #setState(state: State): void {
    document.body.dataset.state = state;
    element("state").textContent = STATES[state];
    byId("stop", HTMLButtonElement).disabled = state === "idle";
  }

  #hear(report: Report): void {
    if (report.type === "lines") {
      this.#output.addLines(report.skipped, report.lines);
    } else if (report.type === "value") {
      this.#output.add("value", report.text);
    } else if (report.type === "failure") {
      this.#showFailure(report);
    } else if (report.type === "heap") {
      this.#showHeap(report);
    } else if (report.type === "explanation") {
      element("explanation").replaceChildren(...explanationCards(report));
    } else if (report.type === "state") {
      this.#setState(report.state);
    } else if (report.type === "collected") {
      this.#diagram.sweep();
      const freed = `Freed ${count(report.objects, "object")}, ${size(report.bytes)}.`;
      this.#output.add("note", report.objects > 0 ? freed : "There was no garbage to free.");
    } else if (report.type === "crash") {
      this.#output.add("error", html("strong", {}, `The VM crashed: ${report.message}`));
      this.#startAfresh("Its variables are lost.");
    }
  }

  #showFailure(failure: Failure): void {
    // A syntax error comes from both explaining and running, and a timer may fail without end.
    const json = JSON.stringify(failure);
    if (json === this.#lastFailure) return;
    this.#lastFailure = json;
    const { site, message } = failure;
    if (site?.file !== FILES[this.#language] || this.editor.source !== this.#source) {
      this.#output.addFailure(failure);
      return;
    }
    this.editor.markError(site, message);
    this.#output.addFailure(failure, () => {
      this.editor.goTo(site);
    });
  }

  #showHeap({ picture, bytes, objects }: Heap): void {
    tidy(picture, this.#language);
    void this.#diagram.show(picture, FILES[this.#language]);
    if (this.#isComparable) this.#policies.record(picture.bytes);
    const garbage = picture.figures.filter(figure => figure.is_garbage);
    const waiting = garbage.reduce((sum, figure) => sum + figure.bytes, 0);
    const unshown = picture.left_out > 0 ? `, ${count(picture.left_out, "object")} not drawn` : "";
    element("retained").textContent = size(picture.bytes);
    element("garbage").textContent = waiting > 0 ? `${size(waiting)} unreachable` : "";
    element("whole").textContent = `VM: ${size(bytes)} in ${count(objects, "object")}${unshown}`;
  }
}
