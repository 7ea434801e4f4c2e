// no-stress: it makes thousands of objects, and then counts bytes
const makers = {
  cells: count => () => count++,
  environments: count => eval("() => count"),
  buffers: () => { const list = []; for (let item = 0; item < 40; item++) list.push(item); },
};

function bytesAfter(make) {
  for (let turn = 0; turn < 1000; turn++) make(turn);
  gc();
  return memoryUsage().bytes;
}

for (const [name, make] of Object.entries(makers)) {
  let least = Infinity, before = bytesAfter(make);
  // Tables and native code grow in some rounds, and a leak in every one.
  for (let round = 0; round < 4; round++) {
    const after = bytesAfter(make);
    [least, before] = [Math.min(least, after - before), after];
  }
  print(name, least < 1000);
}
// expect: cells true
// expect: environments true
// expect: buffers true
