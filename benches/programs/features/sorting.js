// Sorting numbers, strings and records.
const SIZE = 55000;

let state = 7;
const random = () => (state = (state * 48271) % 2147483647);

const numbers = Array.from({ length: SIZE }, () => random() % 1000000);
const names = numbers.map((n) => n.toString(36));
const players = numbers.map((n, id) => ({ id, score: n % 100, name: names[id] }));

numbers.sort((a, b) => a - b);
names.sort();
players.sort((a, b) => b.score - a.score || (a.name < b.name ? -1 : Number(a.name > b.name)));

let checksum = 0;
for (let i = 0; i < SIZE; i++) {
  checksum = (checksum * 31 + numbers[i] + names[i].length + players[i].id) % 1000003;
}
console.log(checksum);
