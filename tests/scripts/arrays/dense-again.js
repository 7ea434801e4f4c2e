// An array that was sparse takes constant time to shift once it is full, or has been emptied.
// flags: --fuel 400000
// no-stress: it makes thousands of elements
// needs-fast-paths: its fuel is that of the fast paths
const show = (...values) => print(values.map(String).join(" "));
const drain = list => { let sum = 0; while (list.length) sum += list.shift(); return sum; };
for (const size of [1030, 1500, 10000]) {
  const list = [];
  for (let i = size; i--; ) list[i] = i;
  show(drain(list) === size * (size - 1) / 2);
}
// expect: true
// expect: true
// expect: true
const reused = [];
reused[1e6] = 1;
reused.length = 0;
for (let i = 0; i < 5000; i++) reused.push(i);
show(drain(reused)); // expect: 12497500

const named = Object.assign([], { label: "x" });
for (let i = 0; i < 3000; i++) named[10000 + i] = i;
show(named.length, named[9999], 9999 in named, named[12999], Object.keys(named).slice(-2)); // expect: 13000 undefined false 2999 12999,label

const fixed = [];
Object.defineProperty(fixed, 2000, { value: "kept" });
for (let i = 3000; i--; ) fixed[i] = i;
show(fixed[1999], fixed[2000], fixed[2001], Object.keys(fixed).length); // expect: 1999 kept 2001 2999
