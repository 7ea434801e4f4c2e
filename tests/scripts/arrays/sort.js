// Sorting is stable, orders by text without a comparator, and survives one that misbehaves.
console.log([10, 9, -1, -10, 100, 1, 2147483647, -2147483648].sort().join());
console.log(["abcdefghz", "abcdefgha", "\u0101a", "\u0100b", "\xffz", "", 1.5, null].sort().map(escape).join());
console.log(["bb", "a", "cc", "d", "aa"].sort((a, b) => a.length - b.length).join());
const erratic = Array.from({ length: 70 }, (_, index) => index);
let calls = 0;
console.log(erratic.sort(() => (++calls % 3) - 1).reduce((a, b) => a + b));
const emptied = [3, 1, 2];
console.log(emptied.sort((a, b) => { emptied.length = 0; return a - b; }).join());
// expect: -1,-10,-2147483648,1,10,100,2147483647,9
// expect: ,1.5,abcdefgha,abcdefghz,null,%FFz,%u0100b,%u0101a
// expect: a,d,bb,cc,aa
// expect: 2415
// expect: 1,2,3
