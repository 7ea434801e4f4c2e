function makeCounter(count) {
  return function next() {
    count += 1;
    return count;
  };
}
const counter = makeCounter(41);
console.log("counted", counter());

class Basket {}
globalThis.basket = new Basket();

function spin() {
  for (let turn = 0; turn < 20_000; turn++);
}
setInterval(spin, 50);
