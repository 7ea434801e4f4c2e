const count = "outer", toString = "outer";
namespace Counter {
  export let count = 0, unset;
  export const { step, list: [first] } = { step: 2, list: [7] };
  const secret = 1;
  export function add() { count += step; return later(); }
  export function shadow(count: number) { return count + secret; }
  export class Counter { value = count; }
  export enum Mode { Up }
  export namespace Deep.Deeper { export const sum = first + Mode.Up + step; }
  export interface OnlyType {}
}
namespace Counter {
  export const later = () => ({ count, secret: typeof secret, toString });
  export namespace Deep.Deeper { export var twice = sum * 2; }
}
Counter.count = 10;
console.log(Counter.add(), count); // expect: { count: 12, secret: 'undefined', toString: 'outer' } outer
console.log(Counter.shadow(1), new Counter.Counter().value, Counter.Deep.Deeper); // expect: 2 12 { sum: 9, twice: 18 }
console.log(Object.keys(Counter).join()); // expect: count,step,first,add,shadow,Counter,Mode,Deep,later

namespace Types { export type A = 1; export namespace More { interface B {} } }
import Unused = Types.More;
import Deeper = Counter.Deep.Deeper;
namespace Aliases { export import D = Deeper; import T = Nowhere.T; }
console.log(typeof Types, Aliases.D.sum); // expect: undefined 9

function greet() { return greet.word; }
namespace greet { export const word = "hello"; }
class Box {}
module Box { export const empty = new Box(); }
enum Level { Low }
namespace Level { export const parse = (name: string) => Level[name]; }
console.log(greet(), Box.empty, Level.parse("Low")); // expect: hello Box {} 0
