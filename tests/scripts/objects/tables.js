// Objects with integer keys or many keys keep their order and values through copies and deletions.
const show = (...values) => print(values.map(String).join(" "));
const table = {};
for (const key of [900, 3, "b", 2 ** 31, 0, "a", -1, 40]) table[key] = key;
show(Object.keys(table), table[-2147483648], table[2 ** 31]); // expect: 0,3,40,900,2147483648,b,a,-1 undefined 2147483648
const copy = { ...table, c: 1 };
delete table[3];
copy[0] = "mine";
show(table[3], table[0], copy[3], copy[0], Object.keys(copy).length); // expect: undefined 0 3 mine 9
const { b, 40: forty, ...rest } = table;
show(Object.keys(rest)); // expect: 0,900,2147483648,a,-1

const pair = { first: 1, last: 2 };
delete pair.last;
show(pair.last, Object.keys(pair)); // expect: undefined first

const list = Object.assign([1, 2, 3, 4], { name: "n" }), seen = [];
for (const key in list) { seen.push(typeof key + key); delete list[2]; list.push(0); }
show(seen); // expect: string0,string1,string3,stringname
