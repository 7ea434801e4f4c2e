const bytes = new Uint8Array(8).fill(1);
function maybeDetach(turn) {
  if (turn === 20) bytes.buffer.transfer();
}
let sum = 0;
for (let turn = 0; turn < 30; turn++) {
  maybeDetach(turn);
  sum += bytes[turn & 7] ?? 100;
}
console.log(sum, bytes.length); // expect: 1020 0
