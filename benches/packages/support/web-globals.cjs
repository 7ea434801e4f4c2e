// Goes into the bundle of a job that uses the web's globals, for an engine that has none.
require("core-js/actual/url");
require("fast-text-encoding");

globalThis.crypto ??= {
  /** @param {Uint8Array} bytes */
  getRandomValues(bytes) {
    for (let at = 0; at < bytes.length; at++) bytes[at] = Math.random() * 256;
    return bytes;
  },
};
// React makes one while it loads, and rendering to a string never uses it.
globalThis.MessageChannel ??= class {
  port1 = {};
  port2 = {};
};
// lru-cache gives a signal to each fetch, and no job aborts one.
globalThis.AbortController ??= class {
  signal = { aborted: false, addEventListener() {}, removeEventListener() {} };
};
// Vue warns that no bundler has set its flags.
console.warn ??= () => {};
// lru-cache clears timers that it has not set.
globalThis.clearTimeout ??= () => {};
