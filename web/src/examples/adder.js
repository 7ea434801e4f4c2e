function makeAdder(amount) {
  return function add(number) {
    return number + amount;
  };
}

let addTwo = makeAdder(2);
let addTen = makeAdder(10);
console.log(addTwo(1), addTen(1));
