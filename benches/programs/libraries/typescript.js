// Transpiling modules to older JavaScript.
// library: ts = typescript/lib/typescript.js
/* global ts, below, words, times, record, printDigest */

const declarations = (id) => `
  export interface Entry${id}<T> { readonly key: string; value?: T; weight: ${below(9)} | number }
  export enum State${id} { Idle, Busy = ${2 + below(9)}, Done }
  export class Queue${id}<T extends object> extends Base<T> implements Iterable<T> {
    private entries: Entry${id}<T>[] = [];
    constructor(public name = "${words(2)}", protected limit?: number) { super(); }
    *[Symbol.iterator]() { for (const { value } of this.entries) if (value) yield value; }
    async drain(send: (item: T) => Promise<void>, ...extra: T[]): Promise<State${id}> {
      for (const item of [...this, ...extra]) await send({ ...item, from: \`\${this.name}/${id}\` });
      return (this.limit ?? this.entries[0]?.weight) ? State${id}.Done : State${id}.Idle;
    }
  }`;

for (const target of ["ES5", "ES2015", "ES2022"]) {
  const source = `import { Base } from "./base";${times(20, declarations).join("")}`;
  const compilerOptions = { target, module: "CommonJS", downlevelIteration: true };
  record(ts.transpileModule(source, { compilerOptions }).outputText);
}
printDigest();
