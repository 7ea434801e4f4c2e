// A long list is marked in slices, while its values move past the part that is done.
// flags: --gc-schedule 11
const make = (count) => Array.from({ length: count }, (_, id) => ({ id }));
const sum = (items) => [...items].reduce((total, { id }) => total + id, 0);
const moves = [
  (list) => list.unshift(list.pop()),
  (list) => list.unshift(...list.splice(-40)),
  (list) => list.splice(1, 0, ...list.splice(-70)),
  (list) => list.push(list.shift()),
  (list) => list.reverse(),
  (list) => {
    const last = list.slice(-50);
    list.copyWithin(50, 0);
    last.forEach((item, index) => (list[index] = item));
  },
];
for (const move of moves) {
  const list = make(300);
  for (let turn = 0; turn < 400; turn++) move(list);
  console.log(sum(list));
}
// expect: 44850
// expect: 44850
// expect: 44850
// expect: 44850
// expect: 44850
// expect: 44850

const [map, table] = [new Map(make(300).entries()), { ...make(300) }];
for (let key = 0; key < 900; key++) {
  map.set(key + 300, map.get(key)).delete(key);
  table[key + 300] = table[key];
  delete table[key];
}
console.log(sum(map.values()), sum(Object.values(table))); // expect: 44850 44850
