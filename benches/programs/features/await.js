// Async functions, chains of promises and Promise.all.
const SIZE = 30000;

async function lookUp(key) {
  await null;
  return key % 97;
}

async function handle(request) {
  const user = await lookUp(request);
  const [left, right] = await Promise.all([lookUp(user + 1), lookUp(user + 2)]);
  return new Promise((resolve) => resolve(left * right)).then((product) => product + user);
}

async function main() {
  let checksum = 0;
  for (let request = 0; request < SIZE; request++) checksum += await handle(request);
  console.log(checksum);
}
main();
