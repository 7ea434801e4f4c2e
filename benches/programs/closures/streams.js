// Lazy, memoised streams: the sieve for primes.
// Held aside: time it only to confirm a gain.
const SIZE = 35;

function cons(head, makeTail) {
  let tail = null;
  return { head, tail: () => (tail ??= makeTail()) };
}

const from = (start) => cons(start, () => from(start + 1));

function filter(stream, keep) {
  while (!keep(stream.head)) stream = stream.tail();
  return cons(stream.head, () => filter(stream.tail(), keep));
}

function sieve(stream) {
  const prime = stream.head;
  return cons(prime, () => sieve(filter(stream.tail(), (n) => n % prime !== 0)));
}

let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  let primes = sieve(from(2));
  for (let taken = 0; taken < 150; taken++, primes = primes.tail()) checksum += primes.head;
}
console.log(checksum);
