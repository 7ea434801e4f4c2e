// flags: --max-memory 16M
const list = Array(5e5).fill(1);
let sum = 0;
for (const key in list) sum += list[key];
console.log(sum); // expect: 500000
// no-stress: it has a great many elements
