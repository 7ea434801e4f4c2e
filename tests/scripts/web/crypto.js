const uuid = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;
print(uuid.test(self.crypto.randomUUID()), crypto.randomUUID() === crypto.randomUUID()); // expect: true false

const bytes = new Uint8Array(66);
crypto.getRandomValues(bytes.subarray(1, 65));
print(bytes[0], bytes[65], bytes.some(Boolean)); // expect: 0 0 true

for (const array of [new Uint8Array(65_536), new Uint8Array(65_537), new Float32Array(1), []]) {
  try { print(crypto.getRandomValues(array) === array); } catch (error) { print(error.name); }
}
// expect: true
// expect: QuotaExceededError
// expect: TypeMismatchError
// expect: TypeError
