function inner(n) {
  if (n % 10 === 9) throw new Error("nine");
  return n;
}
const outer = (n) => inner(n) + 1;
const names = new Set();
let sum = 0;
for (let n = 0; n < 50; n++) {
  try {
    sum += outer(n);
  } catch (error) {
    names.add(error.stack.split("\n").slice(1, 3).map((line) => line.trim().split(" ")[1]).join());
  }
}
console.log(sum, ...names); // expect: 1125 inner,outer
