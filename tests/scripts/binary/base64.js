// Base64 and hex, short and across the boundaries of blocks.
console.log(btoa("\xff\x00a"), btoa("a"), atob(" YW\nI= "), atob("YQ"));
for (const refused of [() => atob("YQ="), () => atob("Y"), () => btoa("\u0100")]) {
  try { refused(); } catch (error) { console.log(error.name); }
}
const long = new Uint8Array(100001).fill(251, 50000), text = long.toBase64();
const broken = text.slice(0, 5) + "\n" + text.slice(5);
console.log(text.length, Uint8Array.fromBase64(broken).toHex() === long.toHex());
console.log(Uint8Array.fromHex(long.toHex()).indexOf(251));
const { read, written } = new Uint8Array(70001).setFromBase64(text);
console.log(read, written);
// expect: /wBh YQ== ab a
// expect: InvalidCharacterError
// expect: InvalidCharacterError
// expect: InvalidCharacterError
// expect: 133336 true
// expect: 50000
// expect: 93332 69999
