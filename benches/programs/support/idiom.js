// Runs one idiom at `SCALE` times its size, and prints its answer.
/* global SCALE */
/* exported idiom, sum */

/** @type {(name: string, size: number, work: (size: number) => unknown) => void} */
function idiom(name, size, work) {
  Promise.resolve(work(size * SCALE)).then((answer) => console.log(name, String(answer)));
}

/** @type {(count: number, term: (index: number) => number) => number} */
function sum(count, term) {
  let total = 0;
  for (let i = 0; i < count; i++) total += term(i);
  return total;
}
