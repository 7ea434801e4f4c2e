import type Missing from "./nowhere.ts";
import type * as All from "./nowhere.ts";
import { type A, type B as C } from "./nowhere.ts";
import { OnlyAType, Twin } from "./nowhere.ts";
import Default, { Shape, area, Unit, type as kind, type as as ignored } from "./lib/index.ts";
import * as everything from "./lib/index.ts";
import required = require("./lib/assigned.mts");
export type { D } from "./nowhere.ts";
export type * as E from "./nowhere.ts";
export { type F } from "./nowhere.ts";
export { Missing, A };

const Twin: Twin = { set value(value: number,) {} };
const shape: Shape & OnlyAType = { side: 3 };
function shadowed(OnlyAType: number) { return OnlyAType; }
console.log(area(shape), Unit.Metre, new Default(), kind, required); // expect: 9 0 Figure {} typed assigned
console.log(Object.keys(everything).join()); // expect: Unit,area,default,type
console.log(eval("shadowed(1)")); // expect: 1
