const own = 7;
module.exports = { own, ...require("./shapes.cjs") };
