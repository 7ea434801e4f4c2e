// flags: --lang ts
console.log(((x: number) => x)(1)); // expect: 1
try { eval("let y: number"); } catch (error) { console.log(error.name); } // expect: SyntaxError
