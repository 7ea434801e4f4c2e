import adderJs from "./examples/adder.js" with { type: "text" };
import adderLox from "./examples/adder.lox" with { type: "text" };
import closingJs from "./examples/closing.js" with { type: "text" };
import closingLox from "./examples/closing.lox" with { type: "text" };
import counterJs from "./examples/counter.js" with { type: "text" };
import counterLox from "./examples/counter.lox" with { type: "text" };
import counterTs from "./examples/counter.typed" with { type: "text" };
import leakJs from "./examples/leak.js" with { type: "text" };
import leakLox from "./examples/leak.lox" with { type: "text" };
import sharedJs from "./examples/shared.js" with { type: "text" };
import sharedLox from "./examples/shared.lox" with { type: "text" };
import varAndLetJs from "./examples/var-and-let.js" with { type: "text" };
import type { Language, Policy } from "./protocol.ts";

export interface Example {
  title: string;
  /** Names between backticks are shown as code. */
  lesson: string;
  /** The policy that it is about, if it is about one. */
  policy?: Policy;
  /** TypeScript runs the JavaScript, unless it has a program of its own. */
  programs: Partial<Record<Language, Program>>;
}

/** A source, and some lines to try in the REPL. */
export interface Program {
  source: string;
  tries: string[];
}

export function programOf({ programs }: Example, language: Language): Program | undefined {
  return programs[language] ?? (language === "typescript" ? programs.javascript : undefined);
}

/** It is offered once a link has been opened, which then replaces none of the user's own programs. */
export const LINKED: Example = {
  title: "From a link",
  lesson: "This program came with the link that you opened.",
  programs: { javascript: { source: "", tries: [] }, lox: { source: "", tries: [] } },
};

export const EXAMPLES: Example[] = [
  {
    title: "A counter",
    lesson:
      "`makeCounter` has returned, yet `count` lives on, because `next` has captured it. " +
      "Drop the counter, and both become garbage.",
    programs: {
      javascript: {
        source: counterJs,
        tries: ["counter()", "let other = makeCounter()", "counter = null"],
      },
      typescript: {
        source: counterTs,
        tries: ["counter?.()", "let other: Counter = makeCounter()", "counter = null"],
      },
      lox: {
        source: counterLox,
        tries: ["counter()", "var other = makeCounter()", "counter = nil"],
      },
    },
  },
  {
    title: "An adder",
    lesson:
      "Each call makes a new closure over a new `amount`. It never changes, so `auto` copies it " +
      "into the closure. The other policies give it a place of its own.",
    programs: {
      javascript: { source: adderJs, tries: ["let addSix = makeAdder(6)", "addTwo = addTen"] },
      lox: { source: adderLox, tries: ["var addSix = makeAdder(6)", "addTwo = addTen"] },
    },
  },
  {
    title: "Two closures, one variable",
    lesson:
      "A closure captures the variable, and not its value. Both arrows end at the same `balance`, " +
      "so each function sees what the other writes.",
    programs: {
      javascript: {
        source: sharedJs,
        tries: ["account.deposit(8)", "account.report()", "account = null"],
      },
      lox: { source: sharedLox, tries: ["deposit(8)", "report()", "deposit = report = nil"] },
    },
  },
  {
    title: "An upvalue closes",
    lesson:
      "Press Step until `outer` returns. While it runs, the upvalue is open, and points at " +
      "`secret` in its frame. When the frame goes, the upvalue closes and holds the value itself.",
    policy: "upvalue",
    programs: {
      javascript: { source: closingJs, tries: ["reveal()"] },
      lox: { source: closingLox, tries: ["reveal()"] },
    },
  },
  {
    title: "var against let",
    lesson:
      "`var` makes one `i` for the whole loop, so its three closures all see 4. " +
      "`let` makes a new `j` for each turn.",
    programs: { javascript: { source: varAndLetJs, tries: ["jobs[0]()", "jobs.length = 3"] } },
  },
  {
    title: "The shared-environment leak",
    lesson:
      "`describe` needs only `name`. Switch to `linked`: it now holds the whole scope, and with it " +
      "`rows`, which another closure once captured.",
    programs: {
      javascript: { source: leakJs, tries: ["describe()", "describe = null"] },
      lox: { source: leakLox, tries: ["describe()", "describe = nil"] },
    },
  },
  {
    title: "Your own program",
    lesson:
      "Write a program, and run it with Ctrl+Enter. The diagram shows what its globals reach.",
    programs: {
      javascript: { source: "", tries: ["let next = (n => () => ++n)(0)", "memoryUsage()"] },
      lox: { source: "", tries: ["fun twice(n) { return n + n; }", "twice(21)"] },
    },
  },
  LINKED,
];
