// Array methods that call back into script.
const SIZE = 1200;

const numbers = Array.from({ length: 1000 }, (_, index) => (index * 37) % 1009);

let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  const kept = numbers.map((n) => n + round).filter((n) => n % 3 !== 0);
  checksum += kept.reduce((sum, n) => sum + n, 0);
  kept.forEach((n, index) => (checksum += n & index));
  checksum += numbers.findIndex((n) => n === round % 1000);
  if (kept.every((n) => n >= 0) && !kept.some((n) => n < 0)) checksum %= 1000003;
}
console.log(checksum);
