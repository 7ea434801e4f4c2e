import Anonymous, { count, step, "a b" as spaced } from "./parts/counter.mjs";
import * as counter from "./parts/counter.mjs";

const read = () => count;
step();
counter.step();
console.log(count, read(), counter.count, eval("count")); // expect: 2 2 2 2
console.log(Anonymous.name, spaced, counter[0]); // expect: default string name string name
console.log(Object.keys(counter).join()); // expect: 0,a b,count,default,step
console.log(Reflect.set(counter, "count", 5), Reflect.deleteProperty(counter, "count")); // expect: false false
try {
  count = 1;
} catch (error) {
  console.log(error.name, this); // expect: TypeError undefined
}
