const make = () => /a/g;
const first = make();
first.test("a");
first.compile("b", "i");
first.extra = 1;
const second = make();
console.log(String(first), String(second), second.extra); // expect: /b/i /a/g undefined
console.log(make() === make(), String(new RegExp("a", "g"))); // expect: false /a/g
