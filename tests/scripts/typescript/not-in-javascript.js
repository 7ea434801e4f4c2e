let x: number = 1;
// stderr: SyntaxError
// exit: 1
