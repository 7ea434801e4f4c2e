const names = error => error.stack.split("\n").slice(0, 3).map(line => line.trim().split(" (")[0]).join("|");

class Refusal extends Error {}
function inner(Class) { return new Class("no"); }
function outer(Class) { return inner(Class); }
print(names(outer(RangeError)));
// expect: RangeError: no|at inner|at outer
print(names(outer(Refusal)));
// expect: Error: no|at inner|at outer

function Legacy(message) {
  this.name = "Legacy";
  this.message = message;
  Error.captureStackTrace(this, Legacy);
}
print(names(outer(Legacy)));
// expect: Legacy: no|at inner|at outer

const error = new Error("one", { cause: 7 });
error.stack = "replaced";
print(error.stack, error.cause, Object.keys(error).length);
// expect: replaced 7 0
