// A program under `--inspect-brk`. UPVALE names a build other than Cargo's debug one.

import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { URL, fileURLToPath } from "node:url";

/** The longest that one wait may take. */
export const PATIENCE_MS = 30_000;
export const WHOLE_TEST = { timeout: 180_000 };

const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * Collects what a stream prints.
 * @param {import("node:stream").Readable} stream
 */
export function watch(stream) {
  let [text, seen] = ["", 0];
  stream.on("data", chunk => (text += chunk));
  return {
    /** Waits for a match after the last one. @param {RegExp} pattern */
    async until(pattern) {
      const signal = globalThis.AbortSignal.timeout(PATIENCE_MS);
      for (;;) {
        const match = pattern.exec(text.slice(seen));
        if (match) return (seen += match.index + match[0].length), match;
        await once(stream, "data", { signal }).catch(() => {
          throw new Error(`${pattern} never came after:\n${text}`);
        });
      }
    },
  };
}

/**
 * Starts `counter.js`, until the test ends.
 * @param {import("node:test").TestContext} test
 */
export async function startTarget(test) {
  const program = process.env.UPVALE ?? here("../../../target/debug/upvale");
  const child = spawn(program, ["--inspect-brk=127.0.0.1:0", here("counter.js")]);
  test.after(() => child.kill());
  const output = watch(child.stdout);
  const [, host, path] = await watch(child.stderr).until(/ws:\/\/([^/]+)(\/\S+)\n/);
  return { host, path, output };
}
