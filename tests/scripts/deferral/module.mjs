// A function that is compiled later is still part of its module.
import * as self from "./module.mjs";
import { count as imported } from "./module.mjs";

export let count = 0;
export default function () { return () => { count++; return [imported, this]; }; }
print(self.default.name, self.default.call(1)().join()); // expect: default 1,1

function meta() { return () => { return import.meta; }; }
async function load() { return await import("./module.mjs"); }
print(meta()() === import.meta); // expect: true
load().then(loaded => { print(loaded === self); }); // expect: true
