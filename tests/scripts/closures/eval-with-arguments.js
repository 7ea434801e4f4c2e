// `eval`, `with` and `arguments` reach the same variables as closures do.
function viaEval() {
  let kept = 1;
  const read = () => kept + (typeof added === "undefined" ? 0 : added);
  const before = read();
  eval("kept = 2; var added = 10");
  return [before, read(), eval("() => kept++")(), kept];
}
console.log(String(viaEval()));
// expect: 1,12,2,3

function viaWith(object) {
  let name = "outer";
  with (object) return () => name;
}
const object = {}, read = viaWith(object), before = read();
object.name = "inner";
console.log(before, read());
// expect: outer inner

function viaArguments(a) {
  const read = () => a;
  arguments[0] = "changed";
  return read();
}
function onlyRead(a) {
  (() => { a = "assigned"; })();
  return arguments[0];
}
console.log(viaArguments(1), onlyRead(1));
// expect: changed assigned
