// The default order is numeric for every type, by either of its algorithms.
for (const Type of [Int8Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]) {
  const long = new Type(600);
  for (let i = 0; i < long.length; i++) long[i] = (i * 7919 % 1009 - 500) * 1000.5;
  long.sort();
  let isOrdered = true;
  for (let i = 1; i < long.length; i++) isOrdered &&= long[i - 1] <= long[i];
  console.log(isOrdered, long[0], long[300], long[599]);
}
const odd = Float64Array.of(NaN, 0, Infinity, -0, -NaN, -1).sort();
console.log(odd.join(), Object.is(odd[1], -0));
console.log(BigInt64Array.of(1n, -1n, 0n).sort().join());
// expect: true -128 -1 127
// expect: true 7 33043 65529
// expect: true -500250 6003 507253
// expect: true 1000 505252 4294965295
// expect: true -500250 6003 507253.5
// expect: true -500250 6003 507253.5
// expect: -1,0,0,Infinity,NaN,NaN true
// expect: -1,0,1
