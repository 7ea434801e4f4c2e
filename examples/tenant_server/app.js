/* global tenant */
// Loaded once. Each request gets a fresh copy of this state, so `visits` is always 1.
let visits = 0;
const greetings = new Map([["acme", "Welcome"], ["globex", "Hello"]]);

/** @type {Record<string, () => unknown>} */
const routes = {
  greet: () => ({ text: `${greetings.get(tenant()) ?? "Hi"}, ${tenant()}`, visits: ++visits }),
  spin() {
    for (;;);
  },
  hoard() {
    for (let all; ; ) all = [all, new ArrayBuffer(1 << 18)];
  },
};

/** @param {string} route */
globalThis.serve = async route => (Object.hasOwn(routes, route) ? JSON.stringify(routes[route]()) : null);
