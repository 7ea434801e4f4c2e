// Getters and setters on classes, on literals and from defineProperty.
// Held aside: time it only to confirm a gain.
const SIZE = 650000;

class Thermometer {
  #celsius = 0;
  get celsius() {
    return this.#celsius;
  }
  set celsius(degrees) {
    this.#celsius = degrees;
  }
  get fahrenheit() {
    return this.celsius * 1.8 + 32;
  }
}

const log = {
  highest: 0,
  set latest(value) {
    if (value > this.highest) this.highest = value;
  },
};
Object.defineProperty(log, "spread", {
  get() {
    return this.highest - 32;
  },
});

const probe = new Thermometer();
let checksum = 0;
for (let i = 0; i < SIZE; i++) {
  probe.celsius = (probe.celsius + i) % 101;
  log.latest = probe.fahrenheit;
  checksum += log.spread | 0;
}
console.log(checksum);
