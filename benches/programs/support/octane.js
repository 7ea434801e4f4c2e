// Runs the Octane suites that precede it for a fixed amount of work. Their own checks throw.
/* global BenchmarkSuite */
/* exported runOctane */

// zlib was compiled for a shell with these functions, and names them without calling them.
globalThis.print ??= console.log;
globalThis.read ??= undefined;

/** @param {number} percent how much of each benchmark's own fixed iteration count to run */
function runOctane(percent) {
  for (const suite of BenchmarkSuite.suites) {
    BenchmarkSuite.ResetRNG();
    for (const benchmark of suite.benchmarks) {
      const iterations = Math.ceil((benchmark.deterministicIterations * percent) / 100);
      benchmark.Setup();
      for (let turn = 0; turn < iterations; turn++) benchmark.run();
      benchmark.TearDown();
      console.log(benchmark.name, "passed", iterations);
    }
  }
}
