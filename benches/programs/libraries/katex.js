// Typesetting formulas as HTML and MathML.
// library: katex = katex/dist/katex.js
/* global katex, below, pick, record, printDigest */

const letter = () => pick(["x", "y", "\\alpha", "\\beta", "\\theta", "n"]);
const formulas = [
  () => `\\frac{-${letter()} \\pm \\sqrt{${letter()}^2 - ${below(9)}ac}}{2${letter()}}`,
  () => `\\sum_{k=${below(3)}}^{\\infty} \\binom{n}{k} ${letter()}^k \\left(1 - ${letter()}\\right)^{n-k}`,
  () => `\\int_0^{${below(9)}} e^{-${letter()}^2} \\, d${letter()} \\approx \\hat{${letter()}}`,
  () => `\\begin{pmatrix} ${letter()} & ${below(99)} \\\\ \\cos ${letter()} & \\mathbf{v} \\end{pmatrix}`,
  () => `f(${letter()}) = \\begin{cases} 1 & \\text{if even} \\\\ \\overline{${letter()}} & \\text{else} \\end{cases}`,
];

for (let i = 0; i < 400; i++) record(katex.renderToString(pick(formulas)(), { displayMode: i % 2 === 0 }));
printDigest();
