// Sealed and frozen arrays keep their dense elements, and refuse what they must.
const show = (...values) => print(values.map(String).join(" "));
const attempt = work => { try { work(); return "done"; } catch (error) { return error.name; } };
const store = (list, index, value) => { "use strict"; list[index] = value; };
for (let i = 0; i < 20; i++) store([1, 2], 0, i);
const sealed = Object.seal([1, , 3, , ]), frozen = Object.freeze([1, , 3]);
show(attempt(() => store(sealed, 0, 7)), attempt(() => store(sealed, 1, 7)), sealed[0]); // expect: done TypeError 7
show(attempt(() => store(frozen, 0, 7)), attempt(() => store(frozen, "length", 0)), frozen[0]); // expect: TypeError TypeError 1
show(delete sealed[0], delete sealed[1], delete frozen[2]); // expect: false true false
sealed.length = 0;
show(sealed.length); // expect: 3
show(JSON.stringify([sealed, frozen].map(it => Object.getOwnPropertyDescriptor(it, 2))));
// expect: [{"value":3,"writable":true,"enumerable":true,"configurable":false},{"value":3,"writable":false,"enumerable":true,"configurable":false}]
show(Object.isSealed(sealed), Object.isFrozen(sealed), Object.isFrozen(frozen)); // expect: true false true
Object.defineProperty(sealed, 0, { writable: false });
show(attempt(() => store(sealed, 0, 8)), attempt(() => store(sealed, 2, 8)), sealed); // expect: TypeError done 7,,8
const changes = ["push", "pop", "shift", "unshift", "reverse", "sort", "fill", "splice", "copyWithin"];
show(changes.filter(name => attempt(() => frozen[name](...name == "sort" ? [] : [0, 2])) != "TypeError").length); // expect: 0
show(frozen.indexOf(3), frozen.includes(undefined), frozen.concat(frozen), [...frozen].length); // expect: 2 true 1,,3,1,,3 3
show(JSON.parse("[1,2]", function (key, value) { Object.freeze(this); return key ? 9 : value; })); // expect: 1,2
