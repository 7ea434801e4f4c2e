// no-stress: it decodes each sample in thousands of ways
const samples = {
  shift_jis: [0x82, 0xa0, 0x41, 0x82, 0x82, 0x82, 0x20, 0xb1, 0x82],
  gb18030: [0x81, 0x30, 0x81, 0x30, 0xd6, 0xd0, 0x81, 0x30, 0x20, 0x90, 0x30, 0x81, 0x30],
  "utf-16le": [0xff, 0xfe, 0x3d, 0xd8, 0x3d, 0xd8, 0x00, 0xde, 0x41, 0x00, 0xff, 0xfe, 0x42],
  "iso-2022-jp": [0x1b, 0x24, 0x42, 0x24, 0x22, 0x24, 0x24, 0x1b, 0x28, 0x49, 0x31, 0x1b, 0x28, 0x42, 0x41],
  latin1: [0x80, 0xe9],
};
for (const [label, sample] of Object.entries(samples)) {
  const [bytes, decoder] = [new Uint8Array(sample), new TextDecoder(label)];
  const whole = decoder.decode(bytes);
  // Where a stream is cut makes no difference.
  for (let first = 0; first <= bytes.length; first++) {
    for (let second = first; second <= bytes.length; second++) {
      const parts = [bytes.subarray(0, first), bytes.subarray(first, second), bytes.subarray(second)];
      const text = parts.map((part) => decoder.decode(part, { stream: true })).join("") + decoder.decode();
      if (text !== whole) print("differs", label, first, second);
    }
  }
  print(decoder.encoding, escape(whole));
}
// expect: shift_jis %u3042A%uFF42%uFFFD%20%uFF71%uFFFD
// expect: gb18030 %80%u4E2D%uFFFD0%20%uD800%uDC00
// expect: utf-16le %uFFFD%uD83D%uDE00A%uFEFF%uFFFD
// expect: iso-2022-jp %u3042%u3044%uFF71A
// expect: windows-1252 %u20AC%E9
