// The default order runs no script, and still pays for its comparisons.
// flags: --fuel 150000
// exit: 4
let numbers = [5, 3, 8, 1, 9, 2, 7, 4, 6, 0];
while (numbers.length < 20000) numbers = numbers.concat(numbers);
console.log("filled");
numbers.sort();
console.log("fuel missed");
// expect: filled
