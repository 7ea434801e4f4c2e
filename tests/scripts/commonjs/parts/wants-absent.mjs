import { absent } from "./shapes.cjs";
console.log("never printed", absent);
