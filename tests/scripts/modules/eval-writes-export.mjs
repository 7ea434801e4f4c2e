import { value as seen } from "./eval-writes-export.mjs";

export let value = 1;
export function bump() {
  return eval("() => eval('value += step')")();
}
const step = 10;
console.log(bump(), value, seen); // expect: 11 11 11
