// The tree is small, and walking it takes many times as much native stack.
// flags: --max-memory 16M
// exit: 3
Function("x" + "()".repeat(60000));
