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
let isPaused = false;

function onEvent(event: Event): void {
  if (event.type === "line") lines.add(event);
  else if (event.type === "idle") wait = event.wait;
  else if (event.type === "panic") panic = event.message;
  else {
    lines.flush();
    if (event.type === "paused") isPaused = true;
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

/** Runs the jobs and the timers that are due. Gives the time until the next timer. */
function burst(machine: Machine, mustDraw: boolean): number | null {
  const end = performance.now() + BURST_MS;
  let next = turn(machine);
  while (next === 0 && performance.now() < end) next = turn(machine);
  lines.flush();
  if (mustDraw || (next ?? Infinity) > REDRAW_MS || performance.now() > drawnAt + REDRAW_MS) {
    machine("draw");
    drawnAt = performance.now();
  }
  return next;
}

/** Tells the page whether timers are left, and comes back for them. */
function rest(machine: Machine, next: number | null): void {
  post({ type: "state", state: next === null ? "idle" : "waiting" });
  if (next === null) return;
  timer = setTimeout(guard, Math.ceil(next), () => {
    rest(machine, burst(machine, false));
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

/** Does the requests in order, and only then says what state they have left. */
function serve(machine: Machine, requests: Request[]): void {
  let next: number | null | undefined;
  for (const request of requests) {
    const has = (key: string) => typeof request === "object" && key in request;
    if (has("run") || has("enter") || has("step")) {
      clearTimeout(timer);
      isPaused = false;
      post({ type: "state", state: "running" });
    }
    machine(request);
    if (has("step")) next = null;
    else if (has("run") || has("enter")) next = burst(machine, true);
    else if (request === "collect") machine("draw");
  }
  if (next === undefined) return;
  if (isPaused) post({ type: "state", state: "paused" });
  else rest(machine, next);
}

// The first message is the compiled module. Requests wait, in order, until it is instantiated.
addEventListener(
  "message",
  ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    const ready = instantiate(module, onEvent);
    addEventListener("message", ({ data: requests }: MessageEvent<Request[]>) => {
      ready
        .then(machine => {
          serve(machine, requests);
        })
        .catch(crash);
    });
  },
  { once: true },
);
