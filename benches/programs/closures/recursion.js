// Recursive calls: direct, nested and mutual.
const SIZE = 36;

function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function takeuchi(x, y, z) {
  if (y >= x) return z;
  return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
}

const isEven = (n) => n === 0 || isOdd(n - 1);
const isOdd = (n) => n !== 0 && isEven(n - 1);

let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  checksum += fibonacci(24) + takeuchi(18, 12, 6) + Number(isEven(500 + round % 7));
}
console.log(checksum);
