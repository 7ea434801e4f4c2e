// A side exit inside inlined calls makes the cell, the closures and the object, still shared.
function run(values) {
  let total = 0;
  const box = { add: (n) => (total += n), read: () => total };
  for (const value of values) box.add(value);
  return box.read();
}
for (let i = 0; i < 10; i++) run([1, 2, 3, 4]);
console.log(run([1, 2, 0.5, "x", 3])); // expect: 3.5x3
