// A closure captures the variable and not its value, so these three functions share one `count`.
function makeCounter() {
  let count = 0;
  return {
    next: () => ++count,
    peek: () => count,
    reset() {
      count = 0;
    },
  };
}

const visitors = makeCounter();
const sales = makeCounter();

visitors.next();
visitors.next();
sales.next();
console.log(visitors.peek(), sales.peek()); // expect: 2 1

visitors.reset();
console.log(visitors.peek(), sales.peek()); // expect: 0 1
