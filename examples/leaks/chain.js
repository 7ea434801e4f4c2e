// `describe` never names `previous`, but it shares an environment with a closure that does.
let current = null;
function replace() {
  const previous = current;
  const isFirst = () => previous === null;
  current = { rows: new Array(1000).fill(0), isFirst: [isFirst].some(test => test()) };
  const size = current.rows.length;
  current.describe = () => `${size} rows`;
}
for (let turn = 0; turn < 300; turn++) replace();
console.log(current.describe());
