// Currying, composition and private state.
const SIZE = 160000;

const compose = (first, second) => (value) => second(first(value));
const scale = (factor) => (offset) => (value) => (value * factor + offset) % 10007;

function makeAccount(balance) {
  return { deposit: (amount) => (balance += amount), read: () => balance };
}

let checksum = 0;
for (let i = 0; i < SIZE; i++) {
  const account = makeAccount(i % 100);
  compose(compose(scale(3)(i), scale(7)(1)), account.deposit)(checksum);
  checksum = account.read();
}
console.log(checksum);
