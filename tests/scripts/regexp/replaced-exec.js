const builtin = RegExp.prototype.exec;
let calls = 0;
const use = () => ["aba".replace(/a/g, "x"), "aba".split(/b/), /b/.test("b")].join(" ");
console.log(use()); // expect: xbx a,a true

RegExp.prototype.exec = function (text) {
  calls++;
  return builtin.call(this, text);
};
console.log(use(), calls); // expect: xbx a,a true 7
