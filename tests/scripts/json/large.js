// Long enough to be read and written in several batches.
const rows = Array.from({ length: 600 }, (_, id) => ({ id, name: `row "${id}"`, at: [id / 8, null] }));
const text = JSON.stringify({ rows, tail: "😀".repeat(3000) });
print(text.length, JSON.stringify(JSON.parse(text)) === text);
const nested = "[".repeat(1000) + "]".repeat(1000);
print(JSON.stringify(JSON.parse(nested)) === nested);
rows[599].at.push(rows);
try { JSON.stringify(rows); } catch (error) { print(error.name); }

// expect: 35720 true
// expect: true
// expect: TypeError
