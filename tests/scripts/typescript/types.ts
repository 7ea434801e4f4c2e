// Every kind of type is skipped, and leaves the code around it as it was.
type Primitive = string | number | bigint | boolean | symbol | null | undefined | void | never;
type Literal = | -1 | 1n | "a" | `x${Primitive & {}}y${number}` | true;
type Deep<T, const K extends keyof T = keyof T> = { readonly [P in K as `get${P & string}`]-?: Array<Array<T[P]>> };
type Unwrap<T> = T extends readonly [first: infer H extends string, second?: number, ...rest: infer R] ? [H, R?, ...R[]]
  : T extends (this: Window, { a, b: [c] }: any, ...rest: any[]) => infer U ? U
  : T extends abstract new <V>(v?: V) => (infer I extends object) ? I
  : T extends (infer E extends number ? 1 : 0)[] ? typeof import("./missing", { with: { a: "b" } }).x<E>
  : (unique symbol)[];
interface Shape<in out T> extends Base<T>, a.b.C {
  <U>(call: U): asserts call is string;
  new (x: number): this
  readonly [index: number]: T,
  get size(): number; set size(value);
  [Symbol.iterator]?(): Iterator<T>;
  readonly?: boolean; get: 1; new?: 2; "quoted"(): void; 0(): this is string;
}
declare const absent: number, other;
declare function missing(package: string): void
declare class Ghost<T> extends Other { private constructor(public x?: T); static y: T; #private; get z(): T }
declare module "somewhere" { import a from "b"; export default a; export const c: 1; export = c; }
declare global { interface Window { a: 1 } var late: string }
declare namespace Outer.Inner { let x: number; enum E { A } }
console.log(typeof absent, typeof missing, typeof Ghost, typeof Outer); // expect: undefined undefined undefined undefined

let later!: number, nested: Array<Array<number>>= [[1]];
function pick(x: string): string;
function pick<T>(x: T, y?: T): T
function pick(this: unknown, x: any, y?: any, ...[z]: any[]): any { return y ?? x; }
console.log(pick<number>(1, 2), pick.length, nested[0]![0]!); // expect: 2 2 1
try { throw 1; } catch (error: unknown) { for (const x: any of [error as number satisfies number]) later = x; }
(later as any)++; later!++; (<number>later) += 1; [later as any] = [later * 2];
console.log(later, 1 + 2 as number * 3, <const>["a"], ({ m<T>(x: T) { return x; } }).m(1)); // expect: 8 9 [ 'a' ] 1

// Its keywords are names too.
let type: any = 1, declare = 2, namespace = 3, abstract = 4, as = 5, satisfies = 6, module = 7;
type
declare
namespace
abstract
console.log(type + declare + namespace + abstract + as + satisfies + module); // expect: 28
