// Arithmetic on 64-bit values and on numbers of thousands of digits.
// Held aside: time it only to confirm a gain.
const SIZE = 250;

function power(base, exponent, modulus) {
  let result = 1n;
  for (; exponent > 0n; exponent >>= 1n, base = (base * base) % modulus) {
    if (exponent & 1n) result = (result * base) % modulus;
  }
  return result;
}

function factorial(n) {
  let product = 1n;
  for (let factor = 2n; factor <= n; factor++) product *= factor;
  return product;
}

const prime = 2n ** 521n - 1n;
let hash = 0xcbf29ce484222325n;
for (let round = 0; round < SIZE; round++) {
  for (let i = 0; i < 3000; i++) hash = ((hash ^ BigInt(i)) * 0x100000001b3n) & 0xffffffffffffffffn;
  hash += power(hash, prime - 2n, prime) % 1000n + BigInt(factorial(800n).toString().length);
}
console.log(hash.toString());
