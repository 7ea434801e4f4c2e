// Parsing the parser's own methods, and a module in newer syntax.
// library: acorn = acorn/dist/acorn.js
/* global acorn, below, words, times, record, printDigest */

const methods = Object.entries(Object.getOwnPropertyDescriptors(acorn.Parser.prototype))
  .filter(([, { value }]) => typeof value === "function")
  .map(([name, { value }]) => `parser.${name} = ${value};`);
const classes = times(100, (id) => `
  export class Store${id} extends Base {
    #items = new Map();
    async *load({ page = ${below(9)}, ...rest }, [first] = []) {
      for await (const item of this.fetch?.(\`/${words(1)}/\${page}\`) ?? []) yield { ...rest, item, first };
    }
  }`);
const source = [...methods, ...classes].join("\n");

let tree;
for (let round = 0; round < 4; round++) {
  tree = acorn.parse(source, { ecmaVersion: 2024, sourceType: "module", locations: round === 0 });
}
record(tree);
printDigest();
