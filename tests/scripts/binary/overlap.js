// Copies within one buffer read the source as it was, across the boundaries of blocks too.
const bytes = Uint8Array.of(1, 2, 3, 4, 0, 0, 0, 0);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
console.log(bytes.join());
const long = new Int32Array(40001);
long[0] = 1; long[12288] = 2; long[40000] = 3;
const marks = () => console.log(long.indexOf(1), long.lastIndexOf(2), long.indexOf(3));
long.reverse(); marks();
long.copyWithin(5, 0); marks();
long.set(long.subarray(7)); marks();
// expect: 1,0,2,0,3,0,4,0
// expect: 40000 27712 0
// expect: -1 27717 0
// expect: -1 27710 -1
