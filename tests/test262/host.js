// What test262 asks of a host, built on the globals of `--test-hooks`.
var $262 = { global: globalThis, evalScript, detachArrayBuffer, gc };
