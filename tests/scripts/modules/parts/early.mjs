import { describe, late, hoisted } from "../cycle.mjs";

console.log(describe(), hoisted);
try {
  late;
} catch (error) {
  console.log(error.name);
}
