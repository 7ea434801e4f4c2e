"use strict";
var calls = 0;
var items = [];
function spent() { return --calls < 0; }
function zero() { return 0; }
function* idle() {}
function newItem(run) {
  const item = { id: items.length + 1, link: null, run };
  items.push(new WeakRef(item));
  return item.link = item;
}
function resume(generator, how) {
  try { return generator[how](0).value ?? 0; }
  catch (thrown) { if (thrown instanceof TypeError) return 0; throw thrown; }
}
function runJobs(callsPerJob, job, ...later) {
  calls = callsPerJob;
  try { console.log(job(1)); } catch (thrown) { console.log("threw", thrown.id ?? thrown); }
  setTimeout(() => {
    gc();
    console.log("alive", ...items.flatMap((item, index) => item.deref() ? [index + 1] : []));
    if (later.length > 0) setTimeout(() => runJobs(callsPerJob, ...later));
  });
}
