export let count = 0;
export function step() {
  count++;
}
export default class {}
const hidden = "string name";
export { hidden as "a b", hidden as "0" };
