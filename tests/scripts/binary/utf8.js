// UTF-8 both ways: lone surrogates, short targets, faults, marks and streams.
const encoder = new TextEncoder();
console.log(encoder.encode("a\xe9\u20ac\u{1f600}\ud800").join());
const { read, written } = encoder.encodeInto("a\u{1f600}\u20ac", new Uint8Array(7));
console.log(read, written);
const decode = (decoder, bytes, options) => escape(decoder.decode(Uint8Array.from(bytes), options));
console.log(decode(new TextDecoder(), [0xef, 0xbb, 0xbf, 97, 0xe2, 0x82, 98, 0xff, 0xf0]));
console.log(decode(new TextDecoder(" UTF8", { ignoreBOM: true }), [0xef, 0xbb, 0xbf]));
const stream = new TextDecoder();
console.log([[0xef], [0xbb, 0xbf, 0xe2], [0x82], [0xac, 0xef, 0xbb, 0xbf]].map(part => decode(stream, part, { stream: true })).join("|"));
try { decode(new TextDecoder("utf-8", { fatal: true }), [0xc3]); } catch (error) { console.log(error.name); }
const long = "a" + "\u{1f600}".repeat(30000);
console.log(new TextDecoder().decode(encoder.encode(long).buffer) === long);
// expect: 97,195,169,226,130,172,240,159,152,128,239,191,189
// expect: 3 5
// expect: a%uFFFDb%uFFFD%uFFFD
// expect: %uFEFF
// expect: |||%u20AC%uFEFF
// expect: TypeError
// expect: true
