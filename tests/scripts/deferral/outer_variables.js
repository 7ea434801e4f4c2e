// What a function that is compiled later takes from the code around it.
function attempt(run) {
  try { return run(); } catch (error) { return error.name; }
}

function mapped(a) {
  (() => { (() => { arguments[0] = this.value; })(); })();
  return a;
}
print(mapped.call({ value: "written" }, "passed")); // expect: written

class Derived extends Object {
  field = () => { return this; };
  constructor() {
    const self = () => { return this; }, early = attempt(self);
    super();
    print(early, self() === this.field()); // expect: ReferenceError true
  }
}
new Derived();

{
  const read = function () { return late; }, write = function () { late = 2; };
  print(attempt(read), attempt(write)); // expect: ReferenceError ReferenceError
  const late = 1;
  print(attempt(read), attempt(write)); // expect: 1 TypeError
}

function blocks() {
  const read = () => { return typeof risen; }, before = read();
  { function risen() { risen = 1; return typeof risen; } }
  return [before, risen(), read()];
}
print(blocks().join()); // expect: undefined,number,function

const named = function own() { own = 1; return () => { return own; }; };
print(named()() === named); // expect: true

const turns = [];
for (let i = 0; i < 3; i++) turns.push(function* (by = i) { yield i += by; });
print(turns.map(turn => turn().next().value).join()); // expect: 0,2,4

const sites = [1, 2].map(() => { return function () { return (strings => strings)`a`; }; });
print(sites[0]() === sites[1]()); // expect: true
