"use strict";
var calls = 0;
var items = [];
var gate = null, openGate = null;
function spent() { return --calls < 0; }
function zero() { return 0; }
function* idle() {}
var links = new WeakMap();
// Its link is an ephemeron, which lasts exactly as long as a property would.
function WeaklyLinked(run) {
  this.id = items.push(new WeakRef(this));
  this.link = this;
  this.run = run;
}
WeaklyLinked.prototype = { get link() { return links.get(this); }, set link(to) { links.set(this, to); } };
function newItem(run) {
  if (items.length % 2) return new WeaklyLinked(run);
  const item = { id: items.length + 1, link: null, run };
  items.push(new WeakRef(item));
  return item.link = item;
}
function Item() {
  this.id = items.push(new WeakRef(this));
  this.link = this;
  this.run = zero;
}
function report(thrown) { console.log("threw", thrown.id ?? thrown); }
function settle(promise) { promise.then(console.log, report); }
async function drain(stream) {
  try { for await (const value of stream) console.log(value); } catch (thrown) { report(thrown); }
}
function resume(generator, how) {
  try { return generator[how](0).value ?? 0; }
  catch (thrown) { if (thrown instanceof TypeError) return 0; throw thrown; }
}
function runJobs(callsPerJob, job, ...later) {
  calls = callsPerJob;
  if (later.length > 0) openGate?.();
  ({ promise: gate, resolve: openGate } = Promise.withResolvers());
  try { console.log(job(1)); } catch (thrown) { report(thrown); }
  setTimeout(() => {
    gc();
    console.log("alive", ...items.flatMap((item, index) => item.deref() ? [index + 1] : []));
    if (later.length > 0) setTimeout(() => runJobs(callsPerJob, ...later));
  });
}
