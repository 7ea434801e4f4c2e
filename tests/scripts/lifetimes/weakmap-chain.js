// A long chain of weak entries lives as long as its first key, and is marked in linear time.
// no-stress: each of 200,000 collections would mark the whole chain
const LINKS = 100000;
const next = new WeakMap();
const before = memoryUsage().objects;
let head = {};
for (let link = 1; link < LINKS; link++) {
  const earlier = {};
  next.set(earlier, head);
  head = earlier;
}
gc();
let length = 0;
for (let at = head; at; at = next.get(at)) length++;
head = null;
gc();
console.log(length, memoryUsage().objects - before < 1000);
// expect: 100000 true
