// Churns closures, generators, promises and weak maps until its time is up.
const seconds = Number(scriptArgs[0] ?? 600);
const ring = new Array(20000);
const notes = new WeakMap();
let turn = 0;

function* steps(seed) {
  const trail = [seed];
  for (;;) trail[0] = yield () => trail[0];
}

async function churn() {
  const slot = (turn++ * 7919) % ring.length;
  let count = turn;
  const counter = () => ++count;
  const walker = steps(`walker ${turn}`.repeat(1 + (turn % 9)));
  walker.next();
  notes.set(counter, { walker, counter, [`key${turn % 5000}`]: await Promise.resolve(turn) });
  ring[slot] = turn % 3 ? counter : new Promise(() => {}).then(counter);
}

async function batch() {
  await Promise.all(Array.from({ length: 2000 }, churn));
  if (performance.now() < seconds * 1000) setTimeout(batch);
  else console.log(turn, "turns");
}
batch();
