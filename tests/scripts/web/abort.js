const controller = new AbortController();
const either = AbortSignal.any([controller.signal, AbortSignal.timeout(3_600_000)]);
const target = new EventTarget();
target.addEventListener("x", () => print("never"), { signal: either });
either.onabort = (event) => print(event.type, event.isTrusted, either.reason.name);
controller.abort(); // expect: abort true AbortError
target.dispatchEvent(new Event("x"));
console.log(controller); // expect: AbortController { signal: AbortSignal { aborted: true } }

const copy = structuredClone(either.reason);
print(copy instanceof DOMException, Error.isError(copy), copy.code); // expect: true true 20
try { atob("*"); } catch (error) { print(error instanceof DOMException); } // expect: true

// The script waits for a timeout that something listens to, and not for the hour above.
AbortSignal.any([AbortSignal.timeout(1)]).onabort = (event) => print(event.target.reason.name);
gc();
// expect: TimeoutError
