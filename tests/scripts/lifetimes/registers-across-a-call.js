const objects = [{}, {}, {}];
const refs = objects.map(object => new WeakRef(object));

function take(index) {
  const object = objects[index];
  objects[index] = null;
  return object;
}

function report(index) {
  gc();
  print(refs[index].deref() ? "alive" : "freed");
}

function usedInTheNextTurn(held) {
  for (let turn = 0; turn < 2; turn++) {
    held.turn = turn;
    if (turn === 0) report(0);
    // More blocks lie between the call and the jump back.
    if (turn > 2) print("never");
    if (turn > 3) print("never");
  }
}

function usedOnlyByAHandler(held) {
  try {
    report(1);
  } catch {
    held.failed = true;
  }
}

setTimeout(() => usedInTheNextTurn(take(0))); // expect: alive
setTimeout(() => usedOnlyByAHandler(take(1))); // expect: alive
setTimeout(() => report(2, take(2))); // expect: freed
