// Owns the VM and its timers. The page stops a program by ending this worker.

import { instantiate, type Machine } from "./machine.ts";
import type { Event, Report, Request } from "./protocol.ts";
import { clip, Throttle } from "./throttle.ts";

/** How long timers that are due may run before the worker looks for a message. */
const BURST_MS = 20;
/** The least time between two pictures while timers run. */
const REDRAW_MS = 200;

const post = (report: Report) => {
  postMessage(report);
};
const lines = new Throttle(post);
let wait: number | null = null;
let panic: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let drawnAt = 0;

function onEvent(event: Event): void {
  if (event.type === "line") lines.add(event);
  else if (event.type === "idle") wait = event.wait;
  else if (event.type === "panic") panic = event.message;
  else {
    lines.flush();
    if (event.type === "value") event.text = clip(event.text);
    if (event.type === "failure") event.message = clip(event.message);
    post(event);
  }
}

/** Gives the time until the next timer. After a failure it is zero, so that the rest go on. */
function turn(machine: Machine): number | null {
  wait = 0;
  machine("turn");
  return wait;
}

/** Runs the jobs and the timers that are due, and comes back for the later ones. */
function advance(machine: Machine, mustDraw: boolean): void {
  const end = performance.now() + BURST_MS;
  let next = turn(machine);
  while (next === 0 && performance.now() < end) next = turn(machine);
  lines.flush();
  if (mustDraw || (next ?? Infinity) > REDRAW_MS || performance.now() > drawnAt + REDRAW_MS) {
    machine("draw");
    drawnAt = performance.now();
  }
  post({ type: "state", state: next === null ? "idle" : "waiting" });
  if (next === null) return;
  timer = setTimeout(guard, Math.ceil(next), () => {
    advance(machine, false);
  });
}

function crash(error: unknown): void {
  lines.flush();
  post({ type: "crash", message: panic ?? String(error) });
  close();
}

function guard(work: () => void): void {
  try {
    work();
  } catch (error) {
    crash(error);
  }
}

function serve(machine: Machine, request: Request): void {
  const runsScript = typeof request === "object" && ("run" in request || "enter" in request);
  if (runsScript) post({ type: "state", state: "running" });
  machine(request);
  if (runsScript) {
    clearTimeout(timer);
    advance(machine, true);
  } else if (request === "collect") {
    machine("draw");
  }
}

// The first message is the compiled module. Requests wait, in order, until it is instantiated.
addEventListener(
  "message",
  ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    const ready = instantiate(module, onEvent);
    addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
      ready
        .then(machine => {
          serve(machine, request);
        })
        .catch(crash);
    });
  },
  { once: true },
);
