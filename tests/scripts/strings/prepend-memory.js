// flags: --max-memory 16M
let text = "";
for (let i = 0; i < 1e6; i++) text = (i % 10) + text;
console.log(text.length); // expect: 1000000
// no-stress: a million strings
