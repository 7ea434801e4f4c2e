// A warm site, however many shapes it has seen, notices each change to the prototypes.
for (const count of [1, 3, 9]) {
  for (const depth of [1, 5, 100]) {
    const base = { x: "base" }, middle = Object.create(base);
    let top = middle;
    for (let i = 1; i < depth; i++) top = Object.create(top);
    const heirs = Array.from({ length: count }, (_, i) => Object.assign(Object.create(top), { ["k" + i]: i }));
    const read = Function("o", "return o.x"), seen = [];
    const look = () => {
      const values = new Set();
      for (let i = 0; i < 9; i++) for (const heir of heirs) values.add(read(heir)).add(heir["x"]);
      seen.push([...values].join("+"));
    };
    look();
    middle.x = "middle"; look();
    Object.defineProperty(middle, "x", { get: () => "getter" }); look();
    delete middle.x; look();
    Object.setPrototypeOf(middle, { x: "other" }); look();
    if (seen.join() != "base,middle,getter,base,other") print(count, depth, seen);
  }
}
print("done"); // expect: done
// no-stress: it makes thousands of calls; random schedules are in the property tests
