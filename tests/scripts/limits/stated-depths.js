// no-stress: each collection would walk the whole of a very deep stack
const attempt = (work) => { try { return work() } catch (error) { return error.name } };
const near = (work, promised, tooMany) => print(attempt(() => work(promised)), attempt(() => work(tooMany)));

const plain = (n) => (n ? plain(n - 1) + 1 : 0);
near(plain, 50_000, 1e6); // expect: 50000 RangeError

const ways = {
  map: (next) => [0].map(next)[0],
  sort(next) { let depth; [0, 1].sort(() => { depth = next() }); return depth },
  replace: (next) => +"a".replace(/a/, next),
  getter: (next) => Reflect.get({ get depth() { return next() } }, "depth"),
  proxy: (next) => new Proxy({}, { get: next }).depth,
  toJSON: (next) => +JSON.stringify({ toJSON: next }),
  valueOf: (next) => +{ valueOf: next },
  eval: (next) => eval("next()"),
};
for (const through of Object.values(ways)) {
  const descend = (n) => (n ? through(() => descend(n - 1)) + 1 : 0);
  near(descend, 1_000, 1e6);
}
// expect: 1000 RangeError
// expect: 1000 RangeError
// expect: 1000 RangeError
// expect: 1000 RangeError
// expect: 1000 RangeError
// expect: 1000 RangeError
// expect: 1000 RangeError
// expect: 1000 RangeError

const nest = (open, core, close) => (n) => open.repeat(n) + core + close.repeat(n);
const json = nest("[", "7", "]");
near((n) => JSON.stringify(JSON.parse(json(n))).length, 5_000, 5_001); // expect: 10001 RangeError
near((n) => JSON.parse(json(n), (_, value) => value).flat(Infinity)[0], 1_000, 1e5); // expect: 7 RangeError

near((n) => RegExp(nest("(", "a", ")")(n)).exec("a").length, 1_024, 1_025); // expect: 1025 SyntaxError
near((n) => RegExp(nest("[", "a", "]")(n), "v").test("a"), 1_000, 1_100); // expect: true SyntaxError
