// flags: --max-memory 24M
// A getter that runs during the copy still has the buffer, and what it writes arrives.
const bytes = new Uint8Array(2);
const copy = structuredClone({ bytes, get late() { return (bytes[1] = 9); } }, { transfer: [bytes.buffer] });
print(copy.bytes.join(), bytes.length); // expect: 0,9 0

// A copy that fails detaches nothing.
const [kept, lost] = [new ArrayBuffer(1), new ArrayBuffer(1)];
for (const value of [print, { get late() { lost.transfer(); } }]) {
  try { structuredClone(value, { transfer: [kept, lost] }); } catch (error) { print(error.name, kept.detached); }
}
// expect: DataCloneError false
// expect: DataCloneError false

// The bytes move, so they need not fit twice.
const large = new ArrayBuffer(16 << 20);
print(structuredClone(new DataView(large, 8), { transfer: [large] }).byteLength); // expect: 16777208
