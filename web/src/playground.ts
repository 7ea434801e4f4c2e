// Connects the controls and the panes to the VM.

import { Diagram } from "./diagram/view.ts";
import { byId, html } from "./dom.ts";
import { Editor } from "./editor.ts";
import { explanationCards } from "./explanation.ts";
import { Output } from "./output.ts";
import { PolicySwitch } from "./policies.ts";
import type {
  Action,
  Failure,
  Heap,
  Journey,
  Language,
  Move,
  Picture,
  Report,
  Site,
  State,
} from "./protocol.ts";
import { FILES } from "./protocol.ts";
import { Runner } from "./runner.ts";
import { Trail } from "./trail.ts";
import { count, size } from "./wording.ts";

const MAX_MEMORY = 128 << 20;
const STATES: Record<State, string> = {
  idle: "",
  running: "Running",
  waiting: "Timers pending",
  paused: "Paused",
};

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
  readonly policies = new PolicySwitch(element("policies"), element("policy-summary"), () => {
    this.onPolicyChange();
    this.#repeat();
  });
  onPolicyChange: () => void = () => undefined;
  readonly #output = new Output(element("output"));
  readonly #diagram = new Diagram(element("diagram"));
  readonly #runner: Runner;
  #language: Language = "javascript";
  #state: State = "idle";
  /** The source of the last run, unless that VM has been lost. */
  #source: string | undefined;
  /** What has been done in the VM since the program ran. */
  #actions: Action[] = [];
  /** Set if the program has been stepped. */
  #trail: Trail | undefined;
  /** Where the running program last said it stood. */
  #site: Site | undefined;
  #lastFailure = "";

  constructor(module: WebAssembly.Module) {
    this.#runner = new Runner(module, report => {
      this.#hear(report);
    });
  }

  load(source: string, language: Language): void {
    this.#language = language;
    this.policies.forget();
    this.editor.load(source, language);
  }

  run(): void {
    this.#begin(undefined, []);
  }

  step(move: Move): void {
    if (this.#state === "running" && this.#trail) return;
    const { source } = this.editor;
    if (this.#trail?.source === source && !this.#trail.hasEnded) {
      this.#travel(this.#trail.onward(move));
    } else {
      const trail = new Trail(source);
      this.#begin({ trail, journey: trail.onward(move) }, []);
    }
  }

  back(): void {
    if (this.#trail && this.#state !== "running") this.#travel(this.#trail.back());
  }

  enter(entry: string): void {
    this.policies.forget();
    this.#act({ enter: entry });
  }

  collect(): void {
    this.#act("collect");
  }

  stop(): void {
    const site = this.#state === "running" ? this.#site : undefined;
    const line = site?.file === FILES[this.#language] ? site.line : null;
    let where = site ? ` in ${site.file}` : "";
    if (line !== null) where = ` at line ${String(line)}`;
    if (this.#state === "waiting") where = " while waiting for a timer";
    this.#startAfresh(`Stopped${where}.`);
    this.editor.markCurrent(line);
  }

  /** Does all of it again under another policy, unless the program has been edited since. */
  #repeat(): void {
    if (this.editor.source !== this.#source) this.run();
    else
      this.#begin(
        this.#trail && { trail: this.#trail, journey: this.#trail.again() },
        this.#actions,
      );
  }

  /** Runs the editor's program in a new VM, to its end or to a pause, and then does `actions`. */
  #begin(stepping: { trail: Trail; journey: Journey } | undefined, actions: Action[]): void {
    const { source } = this.editor;
    if (source !== this.#source || (actions !== this.#actions && this.#actions.length > 0))
      this.policies.forget();
    this.#output.clear();
    this.editor.beginRun();
    this.#restart();
    [this.#source, this.#actions, this.#trail] = [source, actions, stepping?.trail];
    element("explanation").replaceChildren(html("p", {}, "The program does not compile."));
    this.#runner.send(
      { explain: source },
      stepping ? { step: stepping.journey } : { run: source },
      ...actions,
    );
    this.#setState("running");
  }

  #travel(journey: Journey): void {
    [this.#actions, this.#lastFailure] = [[], ""];
    this.#output.clear();
    this.#runner.send({ step: journey });
    this.#setState("running");
  }

  #act(action: Action): void {
    if (this.#trail && !this.#trail.hasEnded) {
      this.#travel(this.#trail.act(action));
      return;
    }
    this.#actions.push(action);
    this.#lastFailure = "";
    this.#runner.send(action);
    if (action !== "collect") this.#setState("running");
  }

  #restart(): void {
    const { policy } = this.policies;
    this.#runner.restart({ language: this.#language, policy, max_memory: MAX_MEMORY });
    this.#diagram.forget();
    for (const id of ["retained", "garbage", "whole"])
      element(id).textContent = id === "retained" ? "…" : "";
    [this.#site, this.#lastFailure] = [undefined, ""];
  }

  #startAfresh(why: string): void {
    this.#restart();
    [this.#source, this.#actions, this.#trail] = [undefined, [], undefined];
    this.#runner.send("draw");
    this.#output.add("note", `${why} The REPL goes on in a new, empty VM.`);
    this.#setState("idle");
  }

  #setState(state: State): void {
    this.#state = document.body.dataset.state = state;
    if (state !== "running") this.#site = undefined;
    element("state").textContent = STATES[state];
    byId("stop", HTMLButtonElement).disabled = state === "idle";
    byId("back", HTMLButtonElement).disabled = !this.#trail?.canGoBack;
  }

  #hear(report: Report): void {
    if (report.type === "lines") {
      this.#output.addLines(report.skipped, report.lines);
    } else if (report.type === "value" || report.type === "entry") {
      this.#output.add(report.type, report.text);
    } else if (report.type === "failure") {
      this.#showFailure(report);
    } else if (report.type === "heap") {
      this.#showHeap(report);
    } else if (report.type === "explanation") {
      if (report.entry === null) element("explanation").replaceChildren();
      element("explanation").append(...explanationCards(report));
    } else if (report.type === "state") {
      this.#setState(report.state);
    } else if (report.type === "progress") {
      this.#site = report.site;
    } else if (report.type === "paused") {
      this.#trail?.arrive(report.step);
      this.editor.markCurrent(report.line);
    } else if (report.type === "ended") {
      this.#trail?.arrive(null);
      this.editor.markCurrent(null);
      this.#output.add("note", "The program has ended.");
    } else if (report.type === "collected") {
      if (this.#trail?.hasEnded !== false) this.#diagram.sweep();
      const freed = `Freed ${count(report.objects, "object")}, ${size(report.bytes)}.`;
      this.#output.add(
        "note",
        report.objects > 0 ? freed : "Nothing in the diagram was unreachable.",
      );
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

  #showHeap({ picture, before, bytes, objects }: Heap): void {
    for (const each of before ? [picture, before] : [picture]) tidy(each, this.#language);
    void this.#diagram.show(picture, before, FILES[this.#language]);
    if (this.#source !== undefined && !this.#trail) this.policies.record(picture.bytes);
    const garbage = picture.figures.filter(figure => figure.is_garbage);
    const waiting = garbage.reduce((sum, figure) => sum + figure.bytes, 0);
    const unshown = picture.left_out > 0 ? `, ${count(picture.left_out, "object")} not drawn` : "";
    element("retained").textContent = size(picture.bytes);
    element("garbage").textContent = waiting > 0 ? `${size(waiting)} unreachable` : "";
    element("whole").textContent = `VM: ${size(bytes)} in ${count(objects, "object")}${unshown}`;
  }
}
