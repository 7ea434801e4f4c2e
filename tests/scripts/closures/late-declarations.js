// A function declaration works from the top of its scope, whenever its closure is really made.
function early() {
  const seen = [read()];
  var x = 1;
  seen.push(read());
  function read() { return x; }
  return [seen, read];
}
console.log(String(early()[0]), early()[1]());
// expect: ,1 1

function ring() {
  function even(n) { return n === 0 ? even : odd(n - 1); }
  function odd(n) { return n === 0 ? odd : even(n - 1); }
  return even(4) === even && even(3) === odd;
}
console.log(ring());
// expect: true

function replaced() {
  const first = self;
  function self() { return self; }
  self = "new";
  return first();
}
console.log(replaced());
// expect: new

function skipped(which) {
  switch (which) {
    case 0: let value = "set";
    case 1: function read() { return value; }
      try { return read(); } catch (error) { return error.name; }
  }
}
console.log(skipped(0), skipped(1));
// expect: set ReferenceError
