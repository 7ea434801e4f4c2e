exports.isEven = (n) => n === 0 || odd.isOdd(n - 1);
const odd = require("./odd.cjs");
exports.isDone = true;
