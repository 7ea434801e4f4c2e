// Rewriting style sheets with a plugin.
const postcss = require("postcss");
const { below, times, words, record, printDigest } = require("../support/job.cjs");

const toRem = {
  postcssPlugin: "to-rem",
  Declaration(declaration) {
    declaration.value = declaration.value.replace(/(\d+)px/g, (_, pixels) => `${pixels / 16}rem`);
  },
  Comment: (comment) => comment.remove(),
};
const rule = () => `/* ${words(3)} */ .${words(2).replace(" ", " > .")}:hover { margin: ${below(64)}px auto; color: rgb(${below(256)} 0 0); content: "${words(1)}" }`;
for (let sheet = 0; sheet < 15; sheet++) {
  const css = times(60, () => `${rule()}\n@media (min-width: ${below(99)}em) { ${rule()} }`).join("\n");
  record(postcss([toRem]).process(css, { from: undefined }).css);
}
printDigest();
