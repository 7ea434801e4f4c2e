// Objects of one shape share a list of keys, which no script may reach.
for (let turn = 0; turn < 3; turn++) {
  const keys = Object.keys({ x: 1, y: 2 });
  print(keys.join());
  keys.reverse().push("z");
}
// expect: x,y
// expect: x,y
// expect: x,y
print(Object.entries({ get a() { delete this.b; return 1; }, b: 2, c: 3 }).join(" "));
// expect: a,1 c,3
