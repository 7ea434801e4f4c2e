// Making many short-lived closures, and calling each a few times.
const SIZE = 700000;

function makeCounter(count) {
  return () => ++count;
}

function makeAdder(amount) {
  return (value) => value + amount;
}

function main() {
  let checksum = 0;
  for (let i = 0; i < SIZE; i++) {
    const next = makeCounter(i);
    next();
    checksum = makeAdder(next())(checksum) % 1000003;
  }
  return checksum;
}
console.log(main());
