// A closure that is never allocated has captures for its fields, and no properties.
function tagged(n) {
  const f = () => n;
  f.tag = n + 1;
  f.other = n + 2;
  return f.tag + f.other + f();
}
let sum = 0;
for (let i = 0; i < 20; i++) sum += tagged(i);
console.log(sum); // expect: 630
