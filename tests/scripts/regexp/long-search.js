// It outlasts many slices of steps, and outgrows the first backtrack stack.
const text = "ab".repeat(50000) + "c";
console.log(/^(?:(a)|(b))*[bc]$/.exec(text).slice(1).join()); // expect: ,b
