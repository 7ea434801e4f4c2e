// flags: --fuel 50000
// exit: 4
try { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); } finally { print("never"); }
