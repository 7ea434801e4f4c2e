const bytes = new Uint16Array([1, 2, 3, 4]);
const original = {
  list: [1, , 3],
  when: new Date(5),
  pattern: /a+/gi,
  error: new RangeError("far", { cause: [7] }),
  views: [bytes.subarray(1, 3), new DataView(bytes.buffer, 2)],
};
original.table = new Map([[original, new Set([original.list])]]);

const copy = structuredClone(original);
print(copy === original, copy.table.get(copy).has(copy.list), 1 in copy.list, copy.list.length);
// expect: false true false 3
print(copy.when.getTime(), String(copy.pattern), String(copy.error), copy.error.cause[0]);
// expect: 5 /a+/gi RangeError: far 7
bytes.fill(0);
print(copy.views[0].join(), copy.views[0].buffer === copy.views[1].buffer, copy.views[1].byteLength);
// expect: 2,3 true 6

print(structuredClone(bytes, { transfer: [bytes.buffer] }).length, bytes.length);
// expect: 4 0
for (const value of [() => {}, Symbol(), new WeakMap(), bytes]) {
  try { structuredClone([value]); } catch (error) { print(error.name); }
}
// expect: DataCloneError
// expect: DataCloneError
// expect: DataCloneError
// expect: DataCloneError
