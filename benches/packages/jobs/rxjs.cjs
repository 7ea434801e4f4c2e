// Streams of events in virtual time.
const { VirtualTimeScheduler, bufferCount, debounceTime, from, groupBy, interval, map, mergeMap, reduce, scan, take, toArray } = require("rxjs");
const { below, times, order, record, printDigest } = require("../support/job.cjs");

for (let round = 0; round < 10; round++) {
  const sum = (group) => group.pipe(reduce((total, item) => total + item.cents, 0), map((total) => [group.key, total]));
  from(times(500, order)).pipe(mergeMap((it) => it.items), groupBy((item) => item.count), mergeMap(sum), toArray()).subscribe(record);
  const clock = new VirtualTimeScheduler();
  interval(3, clock).pipe(take(500), scan((total) => total + below(9), 0), debounceTime(2, clock), bufferCount(50)).subscribe(record);
  clock.flush();
}
printDigest();
