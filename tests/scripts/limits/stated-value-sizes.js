// flags: --max-memory 3G
// no-stress: the values are large
const attempt = (work) => { try { return work() } catch (error) { return error.name } };

// A rope, and a buffer that is never touched, take no real memory.
let half = "a", longest = "";
while (half.length < 2 ** 29) [longest, half] = [longest + half, half + half];
longest += half;
print(half.length, longest.length); // expect: 536870912 1073741823
for (const past of [() => longest + "a", () => "a".repeat(2 ** 30), () => "".padEnd(2 ** 30)]) {
  print(attempt(past));
}
// expect: RangeError
// expect: RangeError
// expect: RangeError

const top = 1n << BigInt(2 ** 20 - 1), largest = top | (top - 1n);
print(largest.toString(16).length * 4); // expect: 1048576
print(attempt(() => largest + 1n), attempt(() => top * 2n)); // expect: RangeError RangeError
print(attempt(() => top << 1n), attempt(() => 2n ** 2n ** 20n)); // expect: RangeError RangeError

print(new ArrayBuffer(2 ** 31 - 1).byteLength); // expect: 2147483647
print(attempt(() => new ArrayBuffer(2 ** 31)), attempt(() => new Int32Array(2 ** 29))); // expect: RangeError RangeError
