// An array that holds itself reads as empty there, and an exception leaves no trace of the visit.
const outer = [1, [2]];
outer[1].push(outer);
console.log(outer.join("-"));
let fails = true;
const list = [{ toString() { if (fails) throw 0; return "ok"; } }];
try { list.join(); } catch { fails = false; }
console.log(list.join());
// expect: 1-2,
// expect: ok
