// Views follow a buffer that is resized, and bytes that come back are zero.
const buffer = new ArrayBuffer(4, { maxByteLength: 16 });
const tracking = new Uint8Array(buffer).fill(7), fixed = new DataView(buffer, 2, 2);
buffer.resize(3);
try { fixed.getUint8(0); } catch (error) { console.log(error.name); }
buffer.resize(6);
console.log(tracking.join(), fixed.getUint16(0), fixed.getUint16(0, true));
const moved = buffer.transferToFixedLength(2);
console.log(buffer.detached, tracking.length, moved.resizable, new Uint8Array(moved).join());
try { new ArrayBuffer(2 ** 31); } catch (error) { console.log(error.name); }
// expect: TypeError
// expect: 7,7,7,0,0,0 1792 7
// expect: true 0 false 7,7
// expect: RangeError
