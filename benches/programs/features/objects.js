// Objects as dictionaries, for-in, and one site that sees many shapes.
const SIZE = 7000;

const fields = Array.from({ length: 40 }, (_, index) => "field" + index);
const records = fields.map((field, id) => ({ [field]: true, id }));

let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  const table = {};
  for (const field of fields) table[field] = field.length + round;
  delete table[fields[round % 40]];
  for (const key in table) if (Object.hasOwn(table, key)) checksum += table[key];
  checksum += Object.keys(Object.assign({}, table)).length + Object.entries(table).length;
  for (let i = 0; i < 400; i++) checksum += records[i % 40].id;
}
console.log(checksum);
