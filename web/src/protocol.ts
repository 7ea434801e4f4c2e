// What the page asks, and what it is told. `vm/src/protocol.rs` has the same types.

export const POLICIES = ["auto", "boxed", "upvalue", "linked"] as const;
export const LANGUAGES = ["javascript", "typescript", "lox"] as const;

export type Policy = (typeof POLICIES)[number];
export type Language = (typeof LANGUAGES)[number];

/** The name that the editor's program runs under. */
export const FILES: Record<Language, string> = {
  javascript: "main.js",
  typescript: "main.ts",
  lox: "main.lox",
};

export interface Settings {
  language: Language;
  policy: Policy;
  max_memory: number;
}

export type Request =
  | { start: Settings }
  | { run: string }
  | { explain: string }
  | { step: Journey }
  | Action
  | "turn"
  | "draw";

export type Action = { enter: string } | "collect";
export type Move = "into" | "over" | { to_line: number };

/** The way to a pause: to the statement that is number `from` in the run, and then onward. */
export interface Journey {
  source: string;
  from: number;
  onward: Move | null;
  /** What has been done at earlier pauses, in order. */
  deeds: { step: number; action: Action }[];
}

export type Event =
  | Line
  | Failure
  | Heap
  | Explained
  | { type: "value" | "entry"; text: string }
  | { type: "progress"; site: Site }
  | { type: "paused"; step: number; line: number | null }
  | { type: "ended" }
  | { type: "idle"; wait: number | null }
  | { type: "collected"; bytes: number; objects: number }
  | { type: "panic"; message: string };

/** What the worker adds to the VM's own events. */
export type Report =
  | Event
  | { type: "state"; state: State }
  | { type: "lines"; skipped: number; lines: Line[] }
  | { type: "crash"; message: string };

/** A program that is `waiting` has timers left. */
export type State = "idle" | "running" | "waiting" | "paused";

export interface Line {
  type: "line";
  text: string;
  is_error: boolean;
}

export interface Failure {
  type: "failure";
  message: string;
  notes: string[];
  site: Site | null;
}

export interface Site {
  file: string;
  line: number;
  from: number;
  to: number;
}

export interface Heap {
  type: "heap";
  picture: Picture;
  /** What to compare it with, if that is not the last picture. */
  before: Picture | null;
  bytes: number;
  objects: number;
}

export interface Picture {
  figures: Figure[];
  bytes: number;
  left_out: number;
}

export interface Figure {
  id: number;
  kind: "roots" | "closure" | "cell" | "upvalue" | "environment" | "frame" | "object" | "other";
  name: string;
  site: { file: string; line: number } | null;
  count: number;
  bytes: number;
  rows: Row[];
  has_more: boolean;
  is_garbage: boolean;
  is_open: boolean;
}

export interface Row {
  name: string;
  content: { text: string } | { figure: number };
  register: number | null;
}

export interface Explained {
  type: "explanation";
  explanation: { functions: ExplainedFunction[] };
  /** By function, and then by variable. */
  reasons: string[][];
  /** The line of the REPL that is explained, if it is not the program. */
  entry: string | null;
}

export interface Mention {
  name: string;
  place: { line: number };
}

export interface ExplainedFunction extends Mention {
  parent: number | null;
  is_lifted: boolean;
  captures_environment: boolean;
  captures: Mention[];
  variables: (Mention & { storage: string })[];
  bytecode: string;
}
