interface Point { x: number }
function fail<T extends Point>(point: T): never { throw new RangeError(<string>"as written"); }
console.log(String((x: number): string => x as any)); // expect: (x: number): string => x as any
fail<Point>({ x: 1 });
// stderr: positions.ts:2:
// stderr: function fail<T extends Point>(point: T): never {
// exit: 1
