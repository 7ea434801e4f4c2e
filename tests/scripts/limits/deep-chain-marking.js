// Marking a long chain uses no native stack.
// no-stress: each of 200,000 collections would mark the whole chain
let top = null;
function wrap(below) { return () => below; }
for (let i = 0; i < 200000; i++) top = wrap(top);
gc();
let length = 0;
for (let at = top; at; at = at()) length++;
console.log("length", length);
top = null;
gc();
console.log("released");
// expect: length 200000
// expect: released
