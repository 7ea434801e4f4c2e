import sizes from "./lib/common.cts";
import { area } from "./lib/index.js";
console.log(sizes, area({ side: 2 })); // expect: { large: 42 } 4
