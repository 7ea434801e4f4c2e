// Throwing errors and plain values through several frames and finally blocks.
// Held aside: time it only to confirm a gain.
const SIZE = 300000;

class InvalidInput extends Error {
  constructor(code) {
    super("invalid input");
    this.code = code;
  }
}

let cleanups = 0;
function check(value, depth) {
  if (depth === 0) {
    if (value % 4 === 0) throw new InvalidInput(value % 11);
    if (value % 4 === 1) throw value % 13;
    return 1;
  }
  try {
    return check(value, depth - 1) + 1;
  } finally {
    cleanups++;
  }
}

let checksum = 0;
for (let i = 0; i < SIZE; i++) {
  try {
    checksum += check(i, 4);
  } catch (thrown) {
    checksum += thrown instanceof InvalidInput ? thrown.code : thrown;
  }
}
console.log(checksum, cleanups);
