// Each turn keeps its own variable, however the turn ends.
function turns() {
  const readers = [];
  outer: for (let i = 0; i < 5; i++) {
    try {
      let mine = i * 10;
      readers.push(() => ++mine + i);
      if (i === 0) continue;
      if (i === 1) throw i;
      for (const inner of [i]) {
        readers.push(() => inner);
        if (i === 2) continue outer;
      }
      if (i === 3) break;
    } catch (error) {
      let reused = -1;
      readers.push(() => error + reused);
    } finally {
      let reused = "f";
      readers.push(() => reused);
    }
  }
  return readers.map((read) => read());
}
console.log(String(turns()));
// expect: 1,f,12,0,f,23,2,f,34,3,f
