// Neither a receiver, an argument, a callback's captures nor an awaiting frame is held by a trace.
const refs = [];
const watched = (value) => (refs.push(new WeakRef(value)), value);
class Widget {
  async draw(data) { await 0; return watched([data]).map(watched(() => new Error("kept", this)))[0]; }
}
let error;
(async (local) => { error = await watched(new Widget()).draw(watched({})); return local; })(watched({}));
setTimeout(() => {
  gc();
  console.log(refs.length, refs.filter((ref) => ref.deref()).length, /Array.map[^]*Widget.draw[^]*async/.test(error.stack)); // expect: 5 0 true
});
