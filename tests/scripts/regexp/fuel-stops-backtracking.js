// flags: --fuel 10000
// exit: 4
try {
  /(a+)+b/.test("a".repeat(64));
} finally {
  console.log("unreachable");
}
