// flags: --max-memory 4M
// exit: 3
/^(?:(a)|b)*[ab]c/.test("a".repeat(1000000));
