// Decoding short strings of UTF-8, as a parser of a binary format does.
const SIZE = 1000000;

const samples = ["id", "created_at", "a longer field of plain text", "naïve café", "東京都"];
const [encoded, decoder] = [samples.map((text) => new TextEncoder().encode(text)), new TextDecoder()];
let total = 0;
for (let index = 0; index < SIZE; index++) total += decoder.decode(encoded[index % 5]).length;
console.log(total);
