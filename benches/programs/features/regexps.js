// Matching, tokenising, replacing and splitting log lines.
const SIZE = 15000;

const entry = /^(?<day>\d{4}-\d\d-\d\d) \[(\w+)\] (.*)$/;
const token = /\s*(?:(\d+(?:\.\d+)?)|([a-z_]\w*)|(\S))/giy;
const address = /\b[\w.]+@\w+\.example\b/;
const levels = ["info", "warn", "error"];

let checksum = 0;
for (let i = 0; i < SIZE; i++) {
  const line = `2031-0${1 + i % 9}-1${i % 10} [${levels[i % 3]}] user.${i}@mail.example paid ${i % 500}.25 for item_${i % 77}`;
  const found = entry.exec(line);
  checksum += found.groups.day.length + found[2].length + Number(address.test(line));
  for (let match; (match = token.exec(found[3])); ) checksum += match[1] ? 2 : 1;
  checksum += line.replace(/\d+/g, (digits) => digits.length).length + line.split(/[\s@]+/).length;
}
console.log(checksum);
