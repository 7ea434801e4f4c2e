// Pipelines over sensor readings, some of them on a virtual clock.
// library: rxjs = rxjs/dist/bundles/rxjs.umd.js
/* global rxjs, below, record, printDigest */

const { Subject, VirtualTimeScheduler, combineLatest, interval, of } = rxjs;
const { bufferCount, debounceTime, distinctUntilChanged, filter, groupBy, map, mergeMap } = rxjs;
const { reduce, scan, share, switchMap, take, toArray } = rxjs;

const readings = new Subject();
const valid = readings.pipe(filter(({ value }) => value > 5), share());
const summarize = (sensor) =>
  sensor.pipe(
    map(({ value }) => value),
    bufferCount(10),
    map((values) => Math.max(...values)),
    distinctUntilChanged(),
    reduce((sum, peak) => sum + peak, 0),
  );
valid.pipe(groupBy(({ sensor }) => sensor), mergeMap(summarize), toArray()).subscribe(record);
valid.pipe(switchMap(({ value }) => of(value, 1)), reduce((a, b) => a + b)).subscribe(record);
for (let i = 0; i < 20000; i++) readings.next({ sensor: below(20), value: below(100) });
readings.complete();

const clock = new VirtualTimeScheduler();
combineLatest([interval(7, clock).pipe(take(2000)), interval(11, clock).pipe(take(1500))])
  .pipe(debounceTime(3, clock), scan((sum, [a, b]) => sum + (a ^ b), 0))
  .subscribe(record);
clock.flush();
printDigest();
