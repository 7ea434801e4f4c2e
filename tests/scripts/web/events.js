const target = new EventTarget();
const seen = [];
const late = () => seen.push("late");
target.addEventListener("x", (event) => {
  seen.push(event.detail, event.currentTarget === target);
  target.removeEventListener("x", late);
  event.preventDefault();
}, { once: true });
target.addEventListener("x", late);
target.addEventListener("x", { handleEvent: () => seen.push("capture") }, true);
const event = new CustomEvent("x", { detail: 7, cancelable: true });
print(target.dispatchEvent(event), seen.join()); // expect: false capture,7,true
print(event.currentTarget, event.target === target, event.isTrusted); // expect: null true false

// A listener that throws stops neither the others nor the script. The error is then uncaught.
target.addEventListener("y", () => { throw new Error("from a listener"); });
target.addEventListener("y", () => print("next")); // expect: next
print(target.dispatchEvent(new Event("y"))); // expect: true
// stderr: from a listener
// exit: 1
