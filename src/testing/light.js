// Gives a program its helpers, and gives back a function that runs one of its jobs. It names no
// global, so that the VM makes few builtins and a collection is short.
((log, mark, callsPerJob) => program => {
  "use strict";
  let calls = 0, items = 0;
  const jobs = program({ log }, () => --calls < 0, () => 0, function* () {}, run => {
    const item = { id: ++items, link: null, run, mark: mark(items) };
    return item.link = item;
  }, (generator, how) => {
    try { return generator[how](0).value ?? 0; }
    catch (thrown) { if (thrown.id) throw thrown; return 0; }
  });
  return index => {
    calls = callsPerJob;
    try { log(jobs[index](1)); } catch (thrown) { log(-thrown.id); }
  };
})
