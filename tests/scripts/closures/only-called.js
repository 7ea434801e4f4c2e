// A function that is only called still shares its variables with everything else.
function reads() {
  let n = 1;
  const get = () => n;
  return [get(), n++, get(n = 7), get()];
}
console.log(String(reads()));
// expect: 1,1,7,7

function writes() {
  let n = 0;
  function bump() { return ++n; }
  return [n + bump(), n, bump() + n];
}
console.log(String(writes()));
// expect: 1,1,4

function makesClosure() {
  let n = 0;
  function watch() { return () => n; }
  const watcher = watch();
  n = 5;
  return watcher();
}
console.log(makesClosure());
// expect: 5

function calledByClosure() {
  let n = 0;
  function get() { return n; }
  const later = [() => get()];
  n = 6;
  return later[0]();
}
console.log(calledByClosure());
// expect: 6

function firstTurn() {
  const seen = [];
  for (let i = 0, first = () => i; i < 2; i++) seen.push(first());
  return seen;
}
console.log(String(firstTurn()));
// expect: 0,0

function tooEarly() {
  function get() { return late; }
  try { get(); } catch (error) { return error.name; }
  let late;
}
console.log(tooEarly());
// expect: ReferenceError
