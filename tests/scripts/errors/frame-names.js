// The names, lines and columns are those that V8 gives.
const show = (count = 1) =>
  console.log(new Error().stack.split("\n").slice(2, 2 + count).map((line) => line.trim().replace(/[^ (]*frame-names.js:/, "")).join(" "));
class Widget {
  constructor() { show(); } // expect: at new Widget (5:19)
  draw() { show(); return this; }
  static make() { show(); }
}
const widget = new Widget();
widget.draw(); // expect: at Widget.draw (6:12)
Widget.make(); // expect: at Widget.make (7:19)
(0, widget.draw)(); // expect: at draw (6:12)
({ method() { show(); } }).method(); // expect: at Object.method (13:15)
function Old() {}
Old.prototype.run = function () { show(); };
new Old().run(); // expect: at Old.run (15:35)
[1]
  .filter(Boolean)
  .map(function each() { show(3); }); // expect: at each (19:26) at Array.map (<anonymous>) at 19:4
new Promise(() => show(3)); // expect: at 20:19 at new Promise (<anonymous>) at 20:1
"😀", show(); // expect: at 21:7
try { JSON.parse("{"); } catch (error) { console.log(error.stack.split("\n")[1].trim()); } // expect: at JSON.parse (<anonymous>)
function* steps() { show(2); }
steps().next(); // expect: at steps (23:21) at 24:9
