import adderJs from "./examples/adder.js" with { type: "text" };
import adderLox from "./examples/adder.lox" with { type: "text" };
import counterJs from "./examples/counter.js" with { type: "text" };
import counterLox from "./examples/counter.lox" with { type: "text" };
import leakJs from "./examples/leak.js" with { type: "text" };
import leakLox from "./examples/leak.lox" with { type: "text" };
import sharedJs from "./examples/shared.js" with { type: "text" };
import sharedLox from "./examples/shared.lox" with { type: "text" };
import varAndLetJs from "./examples/var-and-let.js" with { type: "text" };
import type { Language } from "./protocol.ts";

export interface Example {
  title: string;
  /** Names between backticks are shown as code. */
  lesson: string;
  /** For each language, the source and some lines to try in the REPL. */
  programs: Partial<Record<Language, { source: string; tries: string[] }>>;
}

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
];
