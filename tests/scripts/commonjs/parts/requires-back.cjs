require("./imports-back.mjs");
