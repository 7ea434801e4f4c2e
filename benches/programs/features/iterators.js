// for-of over arrays, strings, entries and an iterator of our own.
// Held aside: time it only to confirm a gain.
const SIZE = 2000;

class Range {
  constructor(end) {
    this.end = end;
  }
  [Symbol.iterator]() {
    let at = 0;
    const end = this.end;
    return { next: () => (at < end ? { value: at++, done: false } : { value: undefined, done: true }) };
  }
}

const numbers = [...new Range(300)];
const text = "iterate ".repeat(25);
let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  for (const n of new Range(300)) checksum += n;
  for (const n of numbers) checksum += n & round;
  for (const [index, n] of numbers.entries()) checksum += index ^ (n + 1);
  for (const letter of text) if (letter === "t") checksum++;
}
console.log(checksum);
