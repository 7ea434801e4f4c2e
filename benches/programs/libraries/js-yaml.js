// Writing deployment settings as YAML and reading them back.
// library: yaml = js-yaml/dist/js-yaml.cjs.js
/* global yaml, below, pick, words, times, record, printDigest */

const service = (id) => ({
  name: `${words(1)}-${id}`,
  replicas: below(9),
  public: below(2) === 0,
  notes: `${words(20)}\n${words(4)}: "${words(1)}"\n`,
  ports: times(3, () => ({ port: 1024 + below(9000), protocol: pick(["tcp", "udp"]) })),
  limits: { cpu: below(40) / 8, memory: `${below(512)}Mi`, disk: null },
});

for (let file = 0; file < 25; file++) {
  const text = yaml.dump({ version: "3", services: times(40, service) });
  record(text);
  record(yaml.load(text));
}
printDigest();
