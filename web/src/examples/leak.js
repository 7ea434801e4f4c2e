function load(name) {
  const rows = new Array(100_000).fill(0);
  const readRow = index => rows[index];
  console.log([0, 1, 2].map(readRow));

  // This closure never names `rows`.
  return function describe() {
    return `the ${name} table`;
  };
}

let describe = load("sales");
console.log(describe());
