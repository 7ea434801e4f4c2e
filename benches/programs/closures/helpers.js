// Local helper functions that use the variables around them and never escape.
const SIZE = 110000;

function smooth(samples, weight) {
  const last = samples.length - 1;
  let total = 0;
  const at = (index) => samples[index < 0 ? 0 : index > last ? last : index];
  const blend = (index) => at(index - 1) + weight * at(index) + at(index + 1);
  function add(value) {
    total += value;
  }
  for (let index = 0; index <= last; index++) add(blend(index));
  return total;
}

const readings = [4, 8, 15, 16, 23, 42, 7, 1];
let checksum = 0;
for (let round = 0; round < SIZE; round++) checksum += smooth(readings, round % 5);
console.log(checksum);
