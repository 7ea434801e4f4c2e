// Objects, classes and functions print as Node prints them.
class Point { constructor() { this.x = -0; this["a-b"] = 1n; this[Symbol("s")] = null; } }
class Tagged extends Point { get [Symbol.toStringTag]() { return "T"; } }
console.log(new Point(), new Tagged(), Point, Tagged, class {}, Point.prototype);
console.log(function f() {}, () => {}, async function* g() {}, Object.assign(function h() {}, { a: 1 }));
console.log({ get a() { throw 1; }, set b(_) {}, get c() {}, set c(_) {}, ["__proto__"]: 1, $: 2 });
console.log(Object.create(null), Object.assign(Object.create(null), { a: {} }), Math);
console.log({ a: { b: { c: { d: 1 }, e: [1], f: new Point(), g: [], h: Object.create(null) } } });
console.dir({ a: { b: { c: { d: { e: 1 } } } } }, { depth: null });
const ring = { name: "ring" };
ring.self = ring;
ring.list = [ring];
console.log(ring);
console.log(Object(1), Object("ab"), Object(true), Object(Symbol("s")), Object(2n), /a\/b/gi);
console.log(new Date(0), new Date(NaN), (function () { return arguments; })(1), (function* () {})());
console.log(new Proxy({ a: 1 }, { get() { throw 1; }, ownKeys() { throw 1; } }));
console.log({ [Symbol.for("nodejs.util.inspect.custom")]: () => "custom" });
const rejected = Promise.reject(3);
rejected.catch(() => {});
console.log(Promise.resolve([1]), new Promise(() => {}), rejected);
console.log({ first: "x".repeat(22), second: "y".repeat(26) }, { first: "x".repeat(22), second: "y".repeat(27) });
console.log(["it's", `"it's"`, "`\"'", "a\n\t\\\x01\x7f\ud800"], { text: "a long line of text\n".repeat(5) });
class NotFoundError extends Error {}
const error = new NotFoundError("gone", { cause: "why" });
error.stack = "Error: gone";
error.code = 404;
console.log(error, [error]);
// expect: Point { x: -0, 'a-b': 1n, [Symbol(s)]: null } Tagged [T] { x: -0, 'a-b': 1n, [Symbol(s)]: null } [class Point] [class Tagged extends Point] [class (anonymous)] {}
// expect: [Function: f] [Function (anonymous)] [AsyncGeneratorFunction: g] [Function: h] { a: 1 }
// expect: {
// expect:   a: [Getter],
// expect:   b: [Setter],
// expect:   c: [Getter/Setter],
// expect:   ['__proto__']: 1,
// expect:   '$': 2
// expect: }
// expect: [Object: null prototype] {} [Object: null prototype] { a: {} } Object [Math] {}
// expect: {
// expect:   a: {
// expect:     b: {
// expect:       c: [Object],
// expect:       e: [Array],
// expect:       f: [Point],
// expect:       g: [],
// expect:       h: [Object: null prototype] {}
// expect:     }
// expect:   }
// expect: }
// expect: {
// expect:   a: {
// expect:     b: { c: { d: { e: 1 } } }
// expect:   }
// expect: }
// expect: <ref *1> { name: 'ring', self: [Circular *1], list: [ [Circular *1] ] }
// expect: [Number: 1] [String: 'ab'] [Boolean: true] [Symbol: Symbol(s)] [BigInt: 2n] /a\/b/gi
// expect: 1970-01-01T00:00:00.000Z Invalid Date [Arguments] { '0': 1 } Object [Generator] {}
// expect: { a: 1 }
// expect: custom
// expect: Promise { [ 1 ] } Promise { <pending> } Promise { <rejected> 3 }
// expect: {
// expect:   first: 'xxxxxxxxxxxxxxxxxxxxxx',
// expect:   second: 'yyyyyyyyyyyyyyyyyyyyyyyyyy'
// expect: } {
// expect:   first: 'xxxxxxxxxxxxxxxxxxxxxx',
// expect:   second: 'yyyyyyyyyyyyyyyyyyyyyyyyyyy'
// expect: }
// expect: [ "it's", `"it's"`, '`"\'', 'a\n\t\\\x01\x7F\ud800' ] {
// expect:   text: 'a long line of text\n' +
// expect:     'a long line of text\n' +
// expect:     'a long line of text\n' +
// expect:     'a long line of text\n' +
// expect:     'a long line of text\n'
// expect: }
// expect: [NotFoundError: gone] { code: 404, [cause]: 'why' } [ [NotFoundError: gone] { code: 404, [cause]: 'why' } ]
