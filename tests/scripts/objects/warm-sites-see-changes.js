const far = { size: 1 };
const middle = Object.create(far);
const object = Object.create(Object.create(middle));
const sizeOf = it => it.size;
for (let turn = 0; turn < 50; turn++) sizeOf(object);
middle.size = 2;
print(sizeOf(object)); // expect: 2

function sum(list) {
  let total = 0;
  for (const item of list) total += item;
  return total + [...list].length;
}
for (let turn = 0; turn < 50; turn++) sum([1, 2]);
Object.getPrototypeOf([].values()).next = () => ({ done: true });
print(sum([1, 2])); // expect: 0
