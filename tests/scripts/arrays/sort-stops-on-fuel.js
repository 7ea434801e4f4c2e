// The default order runs no script, and still pays for its comparisons.
// flags: --fuel 150000
// exit: 4
const numbers = new Array(20000).fill(0);
for (let i = 0; i < numbers.length; i++) numbers[i] = i * 7919 % 20011;
console.log("filled");
numbers.sort();
console.log("fuel missed");
// expect: filled
