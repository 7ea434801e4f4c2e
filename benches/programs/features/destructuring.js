// Destructuring, defaults, rest and spread.
const SIZE = 100000;

function move({ x, y, ...others }, [dx, dy = 1]) {
  return { ...others, x: x + dx, y: y + dy };
}

function total(first, ...rest) {
  return first + rest.length + Math.max(...rest);
}

let point = { x: 0, y: 0, label: "start", tags: [1, 2, 3] };
let checksum = 0;
for (let i = 0; i < SIZE; i++) {
  point = move(point, [i % 3]);
  let { x, y } = point;
  [x, y] = [y, x];
  const [head, ...tail] = [...point.tags, x, y];
  checksum = (checksum + total(head, ...tail)) % 1000003;
}
console.log(checksum);
