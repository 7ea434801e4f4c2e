console.log("shapes runs");
// exports.inComment = 1
exports.plain = "exports.inString = 1";
module.exports["quoted name"] = 2;
Object.defineProperty(exports, "computed", { enumerable: true, get: () => 3 });
if (Math.random() > 2) exports.never = 4;
exports[["hid", "den"].join("")] = 5;
exports.default = 6;
exports.change = () => (exports.plain = "changed");
