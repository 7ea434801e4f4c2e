import "./parts/live.mjs";
import whole, { plain, computed, never, hidden, change } from "./parts/shapes.cjs"; // expect: shapes runs
import * as star from "./parts/star.mjs";

change();
console.log(plain, whole.plain); // expect: exports.inString = 1 changed
console.log(computed, never, hidden, whole.default); // expect: 3 undefined 5 6
console.log(Object.keys(star).join()); // expect: change,computed,never,own,plain,quoted name
await import("./parts/wants-absent.mjs").catch((error) => console.log(error.name)); // expect: SyntaxError
