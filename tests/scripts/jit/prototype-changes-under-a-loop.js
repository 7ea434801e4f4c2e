// Code that is running when a prototype changes must not go on with what it assumed.
class Base {
  value() {
    return 1;
  }
}
class Derived extends Base {}
function change(turn) {
  if (turn === 30) Derived.prototype.value = () => 100;
}
const it = new Derived();
let sum = 0;
for (let turn = 0; turn < 40; turn++) {
  change(turn);
  sum += it.value();
}
console.log(sum); // expect: 1030
