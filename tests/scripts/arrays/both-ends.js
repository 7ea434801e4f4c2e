// An array serves as a queue in either direction, through every move of its storage.
const queue = [];
for (let i = 0; i < 200; i++) {
  queue.unshift("a" + i, i);
  queue.push(-i);
  if (i % 3 === 0) queue.shift();
}
console.log(queue.length, queue.slice(0, 3).join(), queue.at(-1));
while (queue.length > 2) queue.shift();
console.log(queue.unshift(1), queue.join());
// expect: 533 a199,199,198 -199
// expect: 3 1,-198,-199
