const even = require("./even.cjs");
module.exports = { isOdd: (n) => n !== 0 && even.isEven(n - 1), sawDone: "isDone" in even };
