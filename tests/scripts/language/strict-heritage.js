// All of a class is strict, even its heritage in a sloppy script.
const frozen = Object.freeze({ x: 1 });
frozen.x = 2;
try { (class extends ((frozen.x = 2), Object) {}); } catch (error) { console.log(error.name); }
// expect: TypeError
