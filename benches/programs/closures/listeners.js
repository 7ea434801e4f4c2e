// Listeners made in a loop, which share some variables and outlive their scope.
// Held aside: time it only to confirm a gain.
const SIZE = 2700;

function makeEmitter() {
  const listeners = [];
  return {
    on(listener) {
      listeners.push(listener);
    },
    emit(value) {
      for (let i = 0; i < listeners.length; i++) listeners[i](value);
    },
  };
}

function wire(emitter) {
  let total = 0;
  for (let slot = 0; slot < 100; slot++) {
    let seen = 0;
    emitter.on((value) => {
      seen += value;
      total += seen ^ slot;
    });
  }
  return () => total;
}

let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  const emitter = makeEmitter();
  const read = wire(emitter);
  for (let event = 0; event < 10; event++) emitter.emit(event + round % 3);
  checksum += read();
}
console.log(checksum);
