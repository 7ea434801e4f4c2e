// A checksum over bytes, a matrix product, and a DataView.
const SIZE = 36;

const SIDE = 48;
const crcTable = new Int32Array(256).map((_, entry) => {
  for (let bit = 0; bit < 8; bit++) entry = entry & 1 ? 0xedb88320 ^ (entry >>> 1) : entry >>> 1;
  return entry;
});

function crc(bytes) {
  let sum = -1;
  for (let i = 0; i < bytes.length; i++) sum = crcTable[(sum ^ bytes[i]) & 255] ^ (sum >>> 8);
  return ~sum >>> 0;
}

function square(matrix) {
  const product = new Float64Array(SIDE * SIDE);
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      let sum = 0;
      for (let k = 0; k < SIDE; k++) sum += matrix[row * SIDE + k] * matrix[k * SIDE + column];
      product[row * SIDE + column] = sum;
    }
  }
  return product;
}

let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  const product = square(new Float64Array(SIDE * SIDE).map((_, i) => ((i + round) % 17) / 4));
  const view = new DataView(new ArrayBuffer(product.length * 8));
  product.forEach((value, i) => view.setFloat64(i * 8, value));
  checksum = (checksum + crc(new Uint8Array(view.buffer))) % 1000003;
}
console.log(checksum);
