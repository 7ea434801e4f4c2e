// A cancelled timer lets go of its callback, and no longer keeps the program running.
let weak;
function arm() {
  const payload = {};
  weak = new WeakRef(payload);
  return setTimeout(() => payload, 1e9);
}
const id = arm();
setTimeout(() => { clearTimeout(id); gc(); console.log(weak.deref()); });
// expect: undefined
