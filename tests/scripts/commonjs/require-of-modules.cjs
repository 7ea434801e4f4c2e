const live = require("./parts/live.mjs");
live.default();
console.log(live.count, live.__esModule, live === require("./parts/live.mjs")); // expect: 2 true true
try { require("./parts/awaits.mjs"); } catch (error) { console.log(error.code); } // expect: ERR_REQUIRE_ASYNC_MODULE
try { require("./parts/imports-back.mjs"); } catch (error) { console.log(error.code); } // expect: ERR_REQUIRE_CYCLE_MODULE
import("./parts/live.mjs").then((it) => console.log(it.count, it.__esModule)); // expect: 2 undefined
