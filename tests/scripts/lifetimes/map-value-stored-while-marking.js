// flags: --gc-schedule 1
const latest = new Map();
let total = 0;
for (let turn = 0; turn < 2000; turn++) {
  total += latest.get(turn % 16)?.[0] ?? 0;
  latest.set(turn % 16, [1]);
}
print(total); // expect: 1984
