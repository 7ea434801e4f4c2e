// Stands in for the suite's own helper, which gets at `SharedArrayBuffer` through WebAssembly.

/**
 * @param {"ArrayBuffer" | "SharedArrayBuffer"} type
 * @param {...unknown} args
 */
globalThis.createBuffer = (type, ...args) => new globalThis[type](...args);
