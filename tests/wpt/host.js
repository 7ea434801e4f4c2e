// What the web-platform-tests expect of their page. The runner defines `query` and `readResource`.

globalThis.location = { search: query, pathname: "/" };
globalThis.GLOBAL = { isWindow: () => false, isWorker: () => false, isShadowRealm: () => false };
// The tests of interfaces expect those of a window, if they find this name.
globalThis.Window = function Window() {};

/**
 * Reads a test's data from the checkout.
 * @param {string} reference
 */
globalThis.fetch = async (reference) => {
  const text = readResource(reference);
  return { ok: typeof text === "string", text: async () => text, json: async () => JSON.parse(text) };
};

/**
 * On one line of ASCII, for the list of known failures.
 * @param {string} text
 * @returns {string}
 */
function printable(text) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[^ -~]| $/g, escape);
}

/** @returns {Promise<[name: string, failure: string | null][]>} */
function collectResults() {
  setup({ explicit_done: true });
  return new Promise((resolve, reject) => {
    add_completion_callback((tests, harness) => {
      if (harness.status !== harness.OK && !harness.message?.includes("duplicate test name")) {
        reject(new Error(harness.message));
      }
      const failure = (test) => (test.status === test.PASS ? null : printable(`${test.message}`));
      resolve(tests.map((test) => [printable(test.name), failure(test)]));
    });
  });
}
