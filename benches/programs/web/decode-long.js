// Decoding whole documents: ASCII, mixed UTF-8, and Shift JIS.
const SIZE = 100;

const encode = (line) => new TextEncoder().encode(line.repeat(20000));
const documents = [
  ["utf-8", encode("The quick brown fox jumps over the lazy dog. ")],
  ["utf-8", encode("Grüße aus Köln, привет из Москвы, 東京より. ")],
  ["shift_jis", Uint8Array.from({ length: 600000 }, (_, at) => [0x93, 0x8c, 0x8b, 0x9e, 0x20][at % 5])],
];
let total = 0;
for (let index = 0; index < SIZE; index++) {
  for (const [label, bytes] of documents) total += new TextDecoder(label).decode(bytes).length;
}
console.log(total);
