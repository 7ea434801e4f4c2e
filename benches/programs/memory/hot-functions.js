// Makes a million functions hot, and drops each. Run it with `--jit eager --max-memory 32M`.
const COUNT = 1_000_000;

let total = 0;
for (let made = 0; made < COUNT; made++) {
  const add = new Function("x", `return x + ${made}`);
  for (let call = 0; call < 4; call++) total += add(call);
}
console.log(total);
