// The write comes before the closure in the text, and after it in time.
function firstReader() {
  const readers = [];
  let latest;
  for (let turn = 0; turn < 3; turn++) {
    latest = turn;
    readers.push(() => latest);
  }
  return readers[0];
}
print(firstReader()()); // expect: 2
