// Each call of makeAdder makes a new `amount`, which lives on in the function that it returns.
function makeAdder(amount) {
  return (value) => value + amount;
}

const addTax = makeAdder(7);
const addShipping = makeAdder(40);

console.log(addTax(100)); // expect: 107
console.log(addShipping(100)); // expect: 140
console.log([1, 2, 3].map(addTax).join(" ")); // expect: 8 9 10
