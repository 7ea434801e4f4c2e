// A few elements far apart take little memory, even if each is only twice as far as the last.
// flags: --max-memory 16M
const list = [];
for (let power = 0; power < 32; power++) list[2 ** power] = power;
console.log(list.length, list[2 ** 30], Object.keys(list).length);
// expect: 2147483649 30 32
