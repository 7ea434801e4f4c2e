// A property that an array has lost leaves no trace.
const list = Object.assign([1], { gone: 2, kept: 3 });
delete list.gone;
console.log(list);
// expect: [ 1, kept: 3 ]
