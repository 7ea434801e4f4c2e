// Each method keeps, skips or reads a hole as the language says, even one that is inherited.
const show = list => console.log(Object.keys(list).map(key => key + ":" + list[key]).join(" "), list.length);
show([1, , 3].slice());
show([1, , 3].concat([, 5], 6));
show([1, , 3].map(n => n * 2));
show([1, , 3, ,].reverse());
show([1, , 3].toReversed());
show([3, undefined, , 1].sort());
show([1, , 3, 4].copyWithin(2, 0));
show([[1, , 2], , [[3]]].flat());
console.log([, 1].includes(undefined), [, 1].indexOf(undefined), [NaN].includes(NaN), [NaN].indexOf(NaN));
Array.prototype[1] = "x";
show([0, , 2].slice());
console.log([0, , 2].join(), [0, ,].pop());
delete Array.prototype[1];
// expect: 0:1 2:3 3
// expect: 0:1 2:3 4:5 5:6 6
// expect: 0:2 2:6 3
// expect: 1:3 3:1 4
// expect: 0:3 1:undefined 2:1 3
// expect: 0:1 1:3 2:undefined 4
// expect: 0:1 2:1 4
// expect: 0:1 1:2 2:3 3
// expect: true -1 true -1
// expect: 0:0 1:x 2:2 3
// expect: 0,x,2 x
