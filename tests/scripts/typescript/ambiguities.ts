const a: any = 1, b: any = 2, c: any = 3, f: any = (x: unknown) => x;
console.log(a < b, a < b > c, a < b >> a, a < b >= c, a << b, a < b > -c); // expect: true false false false 4 true
console.log(f<number>(4), f<Array<Array<1>>>(5), f<<T>() => T>(6), f?.<1>(7), f<1>`t`[0]); // expect: 4 5 6 7 t
const instance = f<string>, map = new Map<string, number>;
console.log(instance === f, map.size, a as number < b); // expect: true 0 true

const id = <T,>(x: T): T => x, first = async <T extends unknown[]>([x]: T, y?, { z = 1 }: any = {}) => x;
console.log(id(1), <any>(a), <any>(f)(8), (<T>(x) => x)(9), first.length); // expect: 1 1 8 9 2
console.log(((x): x is string => true)(1), ((...all: number[]): void => {})()); // expect: true undefined

// A `:` after parentheses ends the branch, unless another follows.
console.log(a ? (b) : c => c); // expect: 2
console.log((a ? (b): number => b + 1 : c)(4)); // expect: 5
console.log((!a ? (b) : c => a ? (b) : c => 0)()); // expect: 2
console.log(a ? a + (b) : c => c, (a ? (): number => 6 : null)()); // expect: 3 6
console.log((a ? (b): any => { class K { #p = 1; q = this.#p } return new K().q; } : 0)()); // expect: 1
const async: any = () => "called";
console.log(a ? async (c) : b, async<number>(), async < b); // expect: called called false
switch (a) { case (a): console.log(f.missing?.x!.y); } // expect: undefined
