globalThis.runs = (globalThis.runs ?? 0) + 1;
if (globalThis.runs === 1) throw new Error("first try");
module.exports = { run: globalThis.runs, isMain: require.main === module, parent: module.parent.id };
