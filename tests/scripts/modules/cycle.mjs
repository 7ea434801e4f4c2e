// The other module runs first, and finds this one's functions made and its variables unset.
import "./parts/early.mjs";

let secret = "ready";
function peek() {
  try {
    return secret;
  } catch {
    return "dead zone";
  }
}
export function describe() {
  return peek();
}
export var hoisted = 1;
export const late = 2;
console.log(describe(), hoisted);
// expect: dead zone undefined
// expect: ReferenceError
// expect: ready 1
