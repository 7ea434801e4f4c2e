#!/usr/bin/env upvale
console.log(this === module.exports, exports === module.exports, arguments.length); // expect: true true 5
console.log(__filename === `${__dirname}/variables.cjs`, module.filename === __filename); // expect: true true
console.log(require.main === module, module.id, module.loaded, module.parent); // expect: true . false null
console.log(require.resolve("./parts/data") === `${__dirname}/parts/data.json`); // expect: true
console.log(require("./parts/data").list, require("./parts/data") === require("./parts/data.json")); // expect: [ 1, 2 ] true
var local = eval("typeof require");
console.log(local, "local" in globalThis, "require" in globalThis); // expect: function false false
try { require("./absent"); } catch (error) { console.log(error.code); } // expect: MODULE_NOT_FOUND
try { require(1); } catch (error) { console.log(error.name); } // expect: TypeError
return;
console.log("never printed");
