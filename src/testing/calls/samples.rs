//! The values and deeds that scripts of calls are put together from, as source.

use super::optional::{TEMPORAL_SAMPLES, WEB_SAMPLES};
use std::sync::LazyLock;

/// A value of each kind that has methods, in each form that the heap may give it.
pub static SAMPLES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let sets = [
        (ALWAYS, true),
        (WEB_SAMPLES, cfg!(feature = "web")),
        (TEMPORAL_SAMPLES, cfg!(feature = "intl")),
    ];
    sets.into_iter().filter(|&(_, is_on)| is_on).flat_map(|(samples, _)| samples).copied().collect()
});

const ALWAYS: &[&str] = &[
    "[3, 1, 2]",
    "[]",
    "[1.5, , 'b', , {}, undefined]",
    "[[1, [2]], ['k', {}], [{}, 3]]",
    "Array.from({ length: 40 }, (_, i) => ({ i }))",
    "Object.assign([1], { 300: 2 })",
    "Object.freeze([1, 2])",
    "({ a: 1, b: [2], 0: 'c' })",
    "(function () { return arguments })(1, {}, 3)",
    "'abcabc'",
    "'a\\u{1F600}\\u0130\\ud800 \\u00df'",
    "'ab'.repeat(20) + '\\u20ac'.repeat(9)",
    "new String('xyz')",
    "(255.5)",
    "(-12345678901234567890123n)",
    "true",
    "Symbol('s')",
    "/(?<n>a)|(b)/dg",
    "/(?:)/uy",
    "/\\w+?c/i",
    "new Date(86400000)",
    "new RangeError('r', { cause: {} })",
    "new AggregateError([1, {}])",
    "(function (a, b) { return [this, a, b] })",
    "(function (a) { return a }).bind({}, [])",
    "(class extends Array { #p; static s })",
    "(async function () {})",
    "new Map([[1, {}], ['b', 2], [{}, 3]])",
    "new Set([1, 2, {}, 'b'])",
    "new Set(Array(20).keys())",
    "new WeakMap([[Object, {}]])",
    "new WeakSet([Object])",
    "new WeakRef({})",
    "new FinalizationRegistry(Object)",
    "new ArrayBuffer(16)",
    "new ArrayBuffer(16, { maxByteLength: 64 })",
    "new Uint8Array([3, 1, 2, 250])",
    "new Uint8Array(new ArrayBuffer(16, { maxByteLength: 64 }))",
    "new Int32Array(new ArrayBuffer(32, { maxByteLength: 64 }), 8)",
    "new Float64Array(new ArrayBuffer(32, { maxByteLength: 64 }), 8, 2)",
    "new BigInt64Array(new ArrayBuffer(32, { maxByteLength: 64 }))",
    "new Float16Array([NaN, -0, 1.5])",
    "new Uint8ClampedArray(100)",
    "new DataView(new ArrayBuffer(16, { maxByteLength: 64 }), 2)",
    "new DataView(new ArrayBuffer(16, { maxByteLength: 64 }), 4, 8)",
    "new SharedArrayBuffer(16, { maxByteLength: 64 })",
    "new Int32Array(new SharedArrayBuffer(16, { maxByteLength: 64 }))",
    "Promise.resolve({})",
    "new Promise(Object)",
    "[1, {}, 3].values()",
    "'a\\u{1F600}b'[Symbol.iterator]()",
    "new Map([[1, 2], [3, 4]]).entries()",
    "new Set([1, 2]).values()",
    "'aXa'.matchAll(/a/g)",
    "[[1], [2, 3]].values().flatMap(x => x)",
    "Iterator.from({ next: () => ({ done: true }) })",
    "(function* (a) { try { yield a; yield* [1, a] } finally { yield 3 } })({})",
    "(async function* (a) { try { yield a; await a; yield* [a] } finally { yield 3 } })({})",
    "new DisposableStack()",
    "new AsyncDisposableStack()",
    "new TextEncoder()",
    "new TextDecoder()",
    #[cfg(feature = "intl")]
    "new Intl.Collator('de', { numeric: true })",
    #[cfg(feature = "intl")]
    "new Intl.DateTimeFormat('zh-u-ca-chinese', { dateStyle: 'full', timeStyle: 'full' })",
    #[cfg(feature = "intl")]
    "new Intl.DisplayNames('fr', { type: 'language' })",
    #[cfg(feature = "intl")]
    "new Intl.NumberFormat('ar', { notation: 'compact', style: 'unit', unit: 'meter' })",
    #[cfg(feature = "intl")]
    "new Intl.Locale('sr-Latn-u-nu-thai')",
    #[cfg(feature = "intl")]
    "new Intl.Segmenter('th', { granularity: 'word' }).segment('a b')",
    #[cfg(feature = "intl")]
    "new Intl.Segmenter().segment('ab')[Symbol.iterator]()",
];

#[rustfmt::skip]
pub const NUMBERS: &[&str] = &[
    "0", "1", "2", "3", "-1", "4", "8", "16", "17", "36", "64", "100", "-2", "-0", "0.5", "NaN",
    "Infinity", "-Infinity", "255", "1000", "65536", "1e6", "2147483647", "2147483648",
    "-2147483648", "4294967295", "4294967296", "9007199254740991", "8.64e15", "1e21", "5e-324",
    "1.7976931348623157e308", "0n", "1n", "-1n", "18446744073709551616n",
];

#[rustfmt::skip]
pub const PRIMITIVES: &[&str] = &[
    "undefined", "null", "true", "false", "''", "'a'", "'b'", "'abc'", "'0'", "'-0'", "'1e3'", "'g'",
    "'dgy'", "'v'", "'(a)|'", "'$1$<n>$`$&$$'", "'\\ud800'", "'\\u0100a'", "' \\n'", "'%E2%82%'",
    "'QUI='", "'0aF1'", "'base64url'", "'stop-before-partial'", "'NFKD'", "'longest'", "'strict'",
    "'number'", "'%s %o %d %j'", "'2020-02-30T10:00Z'", "'[1,{\"a\":[2]}]'", "'return v0'", "'v1'",
    "Symbol.for('r')", "'abort'", "'message'", "'shift_jis'", "'//\\u00e9.example:1/../?a#b'", "'hebrew'",
    "'month'", "'nanosecond'", "'reject'", "'previous'", "'Europe/Paris'", "'-P1Y2M3DT4.5H'",
    "'th-u-ca-hebrew-nu-arab'",
];

/// The keys that builtins look for in their arguments.
#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "0", "1", "2", "7", "4294967294", "'length'", "'a'", "'value'", "'done'", "'next'", "'return'",
    "'then'", "'get'", "'set'", "'writable'", "'enumerable'", "'configurable'", "'size'", "'has'",
    "'keys'", "'exec'", "'flags'", "'lastIndex'", "'index'", "'groups'", "'constructor'",
    "'prototype'", "'__proto__'", "'toJSON'", "'toString'", "'valueOf'", "'name'", "'message'",
    "'stack'", "'cause'", "'raw'", "'maxByteLength'", "'alphabet'", "'lastChunkHandling'", "'mode'",
    "'padding'", "'stream'", "'transfer'", "'resolve'", "Symbol.iterator", "Symbol.asyncIterator",
    "Symbol.species", "Symbol.toPrimitive", "Symbol.toStringTag", "Symbol.isConcatSpreadable",
    "Symbol.match", "Symbol.replace", "Symbol.dispose", "Symbol.asyncDispose", "'signal'", "'once'",
    "'handleEvent'", "'year'", "'month'", "'day'", "'hour'", "'days'", "'calendar'", "'timeZone'",
    "'largestUnit'", "'smallestUnit'", "'roundingIncrement'", "'relativeTo'", "'overflow'",
];

#[rustfmt::skip]
pub const TRAPS: &[&str] = &[
    "get", "set", "has", "deleteProperty", "ownKeys", "getOwnPropertyDescriptor", "defineProperty",
    "getPrototypeOf", "setPrototypeOf", "isExtensible", "preventExtensions", "apply", "construct",
];

/// In these forms `@` stands for the variable at stake, and each `#` and a letter for a part:
/// `#v` a value, `#n` a number, `#k` a key, `#e` a deed, `#t` a trap, `#f` a function, `#c` a call,
/// and `#m` a call of one of its own methods.
pub const HOSTILE: &[&str] = &[
    "({ valueOf() { #e return #n }, toString() { #e return #v } })",
    "(function (a, b) { #e return #v })",
    "((a, b) => { #e return a })",
    "((a, b) => a < b ? -1 : [a, b])",
    "(async a => { await a; #e return #v })",
    "(function* (a) { try { yield #v; #e yield #v } finally { #e } })()",
    "[#v, #v]",
    "[[#v, #v], , #v]",
    "({ [#k]: #v })",
    "({ [#k]: #v, get [#k]() { #e return #v } })",
    "({ length: #n, 0: #v, get 1() { #e return #v } })",
    "({ size: #n, has(a) { #e return #v }, keys() { #e return [#v, 1, 2].values() } })",
    "({ __proto__: Iterator.prototype, n: 3, next() { #e return { done: !this.n--, value: #v } }, \
     return() { #e return #v } })",
    "({ then(yes, no) { #e yes(#v); no(#v) } })",
    "Object.defineProperty([1, 2, 3], #k, { get() { #e return #v }, configurable: true })",
    "new Proxy(Object(#v), { #t(...a) { #e return #v } })",
    "new Proxy(Object(#v), new Proxy({}, { get() { #e } }))",
    "new Proxy(Object(@), {})",
    "(p => (p.revoke(), p.proxy))(Proxy.revocable(Object(#v), {}))",
    "(class extends #f { constructor(...a) { super(...a); #e } })",
    "#f",
    "#c",
];

/// What a hostile value does when it is touched.
pub const DEEDS: &[&str] = &[
    "globalThis.gc?.();",
    "@.length = #n;",
    "(@.buffer ?? @).resize?.(#n);",
    "(@.buffer ?? @).transfer?.(); globalThis.gc?.();",
    "@.length = 0; @.clear?.(); globalThis.gc?.();",
    "for (let i = 0; i < 20; i++) (@.push ?? @.add ?? @.set)?.call(@, i, {});",
    "@[#k] = #v;",
    "delete @[#k];",
    "#m;",
    "#m;",
    "#c;",
    "@ = null; globalThis.gc?.();",
    "throw #v;",
    "Object.freeze(@);",
    "Object.setPrototypeOf(@, Object(#v));",
    "Object.defineProperty(@, #k, { get() { #e return #v }, set(a) { #e }, configurable: true });",
    "@.constructor = { [Symbol.species]: function (...a) { #e return #v } };",
    "Object.getPrototypeOf(@)[#k] = #v;",
    "for (const a of @) { #e }",
    "for (const a in @) { #e }",
    "console.log([...@], { ...@ });",
];
