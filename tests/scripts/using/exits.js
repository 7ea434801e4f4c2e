const log = [];
const open = (name) => ({ [Symbol.dispose]: () => log.push(name) });
const show = () => console.log(log.splice(0).join(" "));

function returns() {
  let value = "before";
  using a = open("a"), nothing = null, b = { [Symbol.dispose]: () => (value = "after") };
  return value;
}
log.push(returns());
show(); // expect: a before

outer: for (using turn of [open("one"), open("two"), open("three")]) {
  for (using head = open("head"); ; ) {
    if (log.length) break outer;
    var reached = true;
    continue outer;
  }
}
log.push(reached);
show(); // expect: head one head two true

function* paused() {
  using held = open("held");
  yield;
}
for (const _ of paused()) break;
show(); // expect: held

try {
  using failing = { [Symbol.dispose]() { throw "disposal"; } };
  throw "body";
} catch ({ name, error, suppressed }) {
  console.log(name, error, suppressed); // expect: SuppressedError disposal body
}
