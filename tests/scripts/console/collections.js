// Arrays and collections print as Node prints them.
const count = (length, item) => Array.from({ length }, (_, i) => item(i));
console.log([], [[]], [1, , , 4], new Array(3), Object.assign([1], { extra: 2 }), new (class List extends Array {})(1));
const sparse = [];
sparse[4e9] = 1;
console.log(sparse);
console.log(count(7, i => i), count(120, i => i * i));
console.log(count(20, i => "漢".repeat(i % 4)), count(8, i => ({ i })), count(7, i => [i, i]));
console.log(new Map([["a", { b: 1 }], [{}, new Set([1, "x"])]]), new Map(), new Set(), new WeakSet());
const map = new Map([[1, 2], [3, 4]]), partly = map.values();
partly.next();
console.log(map.keys(), partly, map.entries(), new Set([1]).values(), [].values());
console.log(new Uint8Array(2), new Float64Array([0.5, -0]), new BigInt64Array(1), new Int8Array());
console.log(new ArrayBuffer(3), new DataView(new ArrayBuffer(2), 1));
// expect: [] [ [] ] [ 1, <2 empty items>, 4 ] [ <3 empty items> ] [ 1, extra: 2 ] List(1) [ <1 empty item> ]
// expect: [ <4000000000 empty items>, 1 ]
// expect: [
// expect:   0, 1, 2, 3,
// expect:   4, 5, 6
// expect: ] [
// expect:      0,    1,    4,    9,   16,   25,   36,   49,   64,   81,
// expect:    100,  121,  144,  169,  196,  225,  256,  289,  324,  361,
// expect:    400,  441,  484,  529,  576,  625,  676,  729,  784,  841,
// expect:    900,  961, 1024, 1089, 1156, 1225, 1296, 1369, 1444, 1521,
// expect:   1600, 1681, 1764, 1849, 1936, 2025, 2116, 2209, 2304, 2401,
// expect:   2500, 2601, 2704, 2809, 2916, 3025, 3136, 3249, 3364, 3481,
// expect:   3600, 3721, 3844, 3969, 4096, 4225, 4356, 4489, 4624, 4761,
// expect:   4900, 5041, 5184, 5329, 5476, 5625, 5776, 5929, 6084, 6241,
// expect:   6400, 6561, 6724, 6889, 7056, 7225, 7396, 7569, 7744, 7921,
// expect:   8100, 8281, 8464, 8649, 8836, 9025, 9216, 9409, 9604, 9801,
// expect:   ... 20 more items
// expect: ]
// expect: [
// expect:   '',       '漢',     '漢漢',
// expect:   '漢漢漢', '',       '漢',
// expect:   '漢漢',   '漢漢漢', '',
// expect:   '漢',     '漢漢',   '漢漢漢',
// expect:   '',       '漢',     '漢漢',
// expect:   '漢漢漢', '',       '漢',
// expect:   '漢漢',   '漢漢漢'
// expect: ] [
// expect:   { i: 0 }, { i: 1 },
// expect:   { i: 2 }, { i: 3 },
// expect:   { i: 4 }, { i: 5 },
// expect:   { i: 6 }, { i: 7 }
// expect: ] [
// expect:   [ 0, 0 ], [ 1, 1 ],
// expect:   [ 2, 2 ], [ 3, 3 ],
// expect:   [ 4, 4 ], [ 5, 5 ],
// expect:   [ 6, 6 ]
// expect: ]
// expect: Map(2) { 'a' => { b: 1 }, {} => Set(2) { 1, 'x' } } Map(0) {} Set(0) {} WeakSet { <items unknown> }
// expect: [Map Iterator] { 1, 3 } [Map Iterator] { 4 } [Map Entries] { [ 1, 2 ], [ 3, 4 ] } [Set Iterator] { 1 } Object [Array Iterator] {}
// expect: Uint8Array(2) [ 0, 0 ] Float64Array(2) [ 0.5, -0 ] BigInt64Array(1) [ 0n ] Int8Array(0) []
// expect: ArrayBuffer { [Uint8Contents]: <00 00 00>, byteLength: 3 } DataView {
// expect:   byteLength: 1,
// expect:   byteOffset: 1,
// expect:   buffer: ArrayBuffer { [Uint8Contents]: <00 00>, byteLength: 2 }
// expect: }
