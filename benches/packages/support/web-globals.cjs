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
