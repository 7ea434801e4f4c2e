// A function that is compiled later still searches the objects of `with` and `eval` around it.
function nested(outer, inner) {
  var a = "a", b = "b", c = "c";
  with (outer) {
    let b = "block b";
    with (inner) return function () { return () => { c += "!"; return [a, b, c, typeof d]; }; };
  }
}
print(nested({ a: 1, b: 2, d: 3 }, { c: 4 })()().join()); // expect: 1,block b,4!,number

function unused(object) {
  with (object) {
    let near = "near";
    return function () { return near; };
  }
}
print(unused({ near: "far" })()); // expect: near

with ({ who() { return this.name; }, name: "object" }) {
  print((function () { return who(); })()); // expect: object
}

var x = "global";
function evalAfter() {
  const read = function () { return x; }, remove = () => { return delete x; };
  const before = read();
  eval("var x = 'added'");
  return [before, read(), remove(), read()];
}
print(evalAfter().join()); // expect: global,added,true,global

function evalInParameters(a = eval("var x = 'parameter'"), read = () => { return x; }) {
  eval("var x = 'body'");
  return [read(), (() => { return x; })()];
}
print(evalInParameters().join()); // expect: parameter,body

function madeByEval(count) {
  with ({ step: 2 }) eval("function add() { return () => { return count += step; }; }");
  return [add()(), count];
}
print(madeByEval(1).join()); // expect: 3,3
