const note = console.log, marks = [], symbol = Symbol("key");
let countdown = 0, pending = null;
var Base, Point, Legacy, parent, o0, o1, o2, o3, ints, doubles, mixed, typed, map, weak, f0, f1, f2, kept;
let lexical = 2;
const fixed = 3;
function mark(value) { marks[marks.length] = new WeakRef(value); return value; }
function census() {
  let alive = "alive";
  for (let index = 0; index < marks.length; index++) if (marks[index].deref()) alive += " " + index;
  note(alive);
}
// Makes the pending change from inside a callee, while hot frames are below it.
function tick(value) { if (--countdown === 0) try { pending(); } catch (error) { note(error); } return value; }
function add(a, b) { return a + b; }
function total(...parts) { let sum = 0; for (const part of parts) sum += part; return sum; }
function second() { return arguments.length > 1 ? arguments[1] : arguments[0]; }
function counter(count) { const held = mark({ step: 1 }); return by => count += held.step + by; }
function* upTo(end) { for (let at = 0; at < end; at++) yield at; }
function steps(end) {
  let at = 0;
  return { [Symbol.iterator]() { return this; }, next: () => ({ done: at >= end, value: at++ }), return() { note("closed"); return {}; } };
}
function take() { const taken = kept; kept = null; return taken; }
function dive(depth) { return depth > 0 ? dive(depth - 1) + 1 : 0; }
function collectAndThrow() { gc(); throw 0; }
// Each turn stores new objects in old ones, which the collector may have traced already.
const latest = new Map(), relay = (function* () { for (let held = { x: 0 }; ; ) { const { x } = held; held = { x: x + 1 }; yield x; } })();
function churn(turn) { latest.set(0, { turn }); return relay.next().value; }
// Its sites are warm when a change comes, whatever the change is to.
function survey() {
  let seen = 0;
  for (const item of ints) seen++;
  note(seen, o0.x, o0.z, o0.size, o0.extra, o1.y, o1.z, o1.size, o1.extra, o2.z, o2.extra, ints[1], ints[4], ints[6]);
}
// The spare is made between phases, and only the call that is given it can still hold it.
let spare = null, spareRef = null;
function renewSpare() { spareRef = new WeakRef(spare = {}); }
function takeSpare() { const taken = spare; spare = null; return taken; }
function letGo(held) { if (held === null) return; held = null; gc(); if (spareRef.deref()) note("a dead argument was kept"); }
function reset() {
  Base = mark(class { #secret = 4; m(a) { return this.x + a; } get size() { return this._size ?? 2; } set size(a) { this._size = a; }
    bump() { return ++this.#secret; } static has(a) { return #secret in a; } });
  Point = class extends Base { z = 1; constructor(x, y) { super(); this.x = x; this.y = y; } m(a) { return super.m(a) + 1; } };
  Legacy = function (x, y) { this.x = x; this.y = y; };
  parent = mark({ z: 7, size: 3, m(a) { return this.y - a; }, bump() { return this.x++; } });
  Legacy.prototype = mark({ __proto__: parent });
  o0 = mark(new Point(1, 2)); o1 = mark(new Legacy(3, 4)); o2 = mark({ __proto__: parent, x: 0.5, y: 6 });
  o3 = mark({ x: 7, y: 8, z: 9, size: 1, m: mark(a => a * 2), bump: () => 1 });
  ints = mark([1, 2, 3, 4]); doubles = [0.5, 1.5, -2.25, 1e3]; mixed = [o0, o1, o2, o3]; typed = new Int32Array([5, 6, 7, 8]);
  map = new Map([[0, 1], [1, 2]]); weak = new WeakMap([[o0, mark({ x: 1 })], [o1, mark({ x: 2 })]]);
  const links = [o3, {}, {}, {}];
  for (const at of [1, 2, 0]) weak.set(links[at], links[at + 1]);
  f0 = mark(a => a + 1); f1 = counter(0); f2 = mark(function (a, b = 2) { return tick(a) * b; });
  kept = mark({ x: 1 }); globalThis.loose = 1; lexical = 2;
}
function dump() { note(o0, o1, o2, o3, parent, ints, doubles, typed, map, globalThis.loose, lexical); }
reset();
renewSpare();
