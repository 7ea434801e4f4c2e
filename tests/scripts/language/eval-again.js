// Code that is compiled once is still new each time, and belongs to its own place.
const tag = (parts) => parts;
const make = () => eval("[tag`a`, /a/, function () {}]");
make(), make();
console.log(make().map((part, index) => part === make()[index]).join()); // expect: false,false,false
function sloppy(x) { eval("var y = x"); return typeof y; }
function strict(x) { "use strict"; eval("var y = x"); return typeof y; }
sloppy(0), sloppy(0), Function("a", ""), Function("a", ""), (0, eval)("typeof x"), (0, eval)("typeof x");
console.log(sloppy(1), strict(1), sloppy("a")); // expect: number undefined string
const Generator = Object.getPrototypeOf(function* () {}).constructor;
console.log(Function("a", "b").length, Function("b").length, typeof Generator("a", "")().next); // expect: 1 0 function
console.log(typeof Function("a", "")(), (0, eval)("typeof x"), ((x) => eval("typeof x"))(1)); // expect: undefined undefined number
