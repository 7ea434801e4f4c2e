const stack = new DisposableStack();
stack.defer(() => { throw "second"; });
stack.adopt("file", name => print("release", name));
stack.use({ [Symbol.dispose]() { throw "first"; } });
try { stack.move().dispose(); } catch (error) { print(error.name, error.error, error.suppressed); }
// expect: release file
// expect: SuppressedError second first

const later = new AsyncDisposableStack();
later.use({ [Symbol.dispose]() { print("plain"); } });
later.defer(async () => { await null; print("awaited"); });
later.disposeAsync().then(() => print(stack.disposed, later.disposed));
// expect: awaited
// expect: plain
// expect: true true
