// Choosing versions for ranges, as a package manager does.
const semver = require("semver");
const { below, pick, times, record, printDigest } = require("../support/job.cjs");

const version = () => `${below(6)}.${below(12)}.${below(20)}${pick(["", "", "", "-beta.1", "-rc.2"])}`;
const published = semver.sort(times(200, version));
for (let round = 0; round < 150; round++) {
  const range = pick([`^${version()}`, `~${version()}`, `>=${version()} <${below(7)}`, `${below(6)}.x || ${version()}`]);
  record([semver.maxSatisfying(published, range), semver.validRange(range), semver.inc(version(), "prerelease")]);
}
printDigest();
