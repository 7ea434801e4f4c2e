// However it is first looked at, `stack` is an ordinary data property.
const attributes = (object) => Object.entries(Object.getOwnPropertyDescriptor(object, "stack")).map(([key, it]) => `${key}=${String(it).split("\n")[0]}`).join();
console.log(attributes(new Error("a"))); // expect: value=Error: a,writable=true,enumerable=false,configurable=true
console.log(attributes(Object.freeze(new Error("a")))); // expect: value=Error: a,writable=false,enumerable=false,configurable=false
console.log(attributes(Object.defineProperty(new Error("a"), "stack", { value: 1 }))); // expect: value=1,writable=true,enumerable=false,configurable=true
console.log(attributes(Object.assign(Object.preventExtensions(new Error("a")), { stack: 2 }))); // expect: value=2,writable=true,enumerable=false,configurable=true
console.log(Object.create(new Error("inherited")).stack.split("\n")[0], "stack" in Error.prototype); // expect: Error: inherited false

function Legacy(message) { Error.captureStackTrace(this, Legacy); this.message = message; }
console.log(attributes(new Legacy("late"))); // expect: value=Error: late,writable=true,enumerable=false,configurable=true

// The limit counts as it was when the error was made.
const deep = (depth) => (depth ? [deep(depth - 1)][0] : new Error());
const errors = [0, 30].map((limit) => ((Error.stackTraceLimit = limit), deep(40)));
Error.stackTraceLimit = 10;
console.log(errors.map((error) => error.stack.split("\n").length - 1)); // expect: [ 0, 30 ]

Error.prepareStackTrace = (error, sites) => `${error.stack} ${new Error("inner").stack.split("\n")[0]} ${sites[0].isToplevel()}`;
console.log(new Error().stack); // expect: undefined Error: inner true
