// Bulk methods agree with plain loops across the boundaries of their chunks.
const count = 9001;
const numbers = () => { const all = new Array(count).fill(0); all[0] = 1; all[4096] = 2; all[count - 1] = 3; return all; };
const marks = list => console.log(list.length, list.indexOf(1), list.lastIndexOf(2), list.indexOf(3));
const after = change => { const list = numbers(); change(list); marks(list); };
after(list => list.reverse());
after(list => list.splice(1, 5000));
after(list => list.splice(1, 0, 7, 7));
after(list => list.copyWithin(10, 0));
after(list => list.copyWithin(0, 10));
after(list => list.fill(3, 5000, -2));
marks(numbers().slice(4000));
marks([9].concat(numbers(), numbers()));
marks(numbers().toSpliced(5, 1, 3, 3));
marks(Array.from(numbers()).toReversed());
console.log(numbers().join("ab").length);
// expect: 9001 9000 4904 0
// expect: 4001 0 -1 4000
// expect: 9003 0 4098 9002
// expect: 9001 0 4106 -1
// expect: 9001 -1 4086 8990
// expect: 9001 0 4096 5000
// expect: 5001 -1 96 5000
// expect: 18003 1 13098 9001
// expect: 9002 0 4097 5
// expect: 9001 9000 4904 0
// expect: 27001
