const buffer = new SharedArrayBuffer(8, { maxByteLength: 16 });
const [words, copy] = [new Int32Array(buffer), structuredClone(new Int32Array(buffer))];
buffer.grow(16);
print(Atomics.add(copy, 3, 5), Atomics.load(words, 3), copy.buffer === buffer); // expect: 0 5 false

// Two objects over the same bytes may overlap in a copy.
new Uint8Array(buffer).set(copy, 1);
print(new Uint8Array(buffer, 0, 5).join()); // expect: 0,0,0,0,5

// A waiter that is notified leaves no timer for the program to wait for.
Atomics.waitAsync(words, 0, 0, 3_600_000).value.then((outcome) => print("first", outcome));
Atomics.waitAsync(words, 0, 0, 1).value.then((outcome) => print("second", outcome));
print(Atomics.notify(copy, 0, 1), Atomics.wait(words, 0, 0, 2)); // expect: 1 timed-out
// expect: first ok
// expect: second timed-out
