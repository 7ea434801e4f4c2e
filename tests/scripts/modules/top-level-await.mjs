import { value } from "./parts/slow.mjs"; // expect: slow starts
import "./parts/quick.mjs"; // expect: quick

console.log(value); // expect: slow ends
