abstract class Base<T> implements Iterable<T>, Other {
  [key: string]: unknown;
  static readonly kinds?: string[] = ["base"];
  declare ghost: number;
  protected abstract area(): number;
  abstract readonly sides: number;
  abstract get name(): string;
  optional?: string;
  definite!: number;
  private maybe?(): void;
  constructor();
  constructor(id: number);
  constructor(public readonly id = 7, plain?: string) {}
  #hidden(x: 1): 1;
  #hidden(x: any) { return x; }
  public static async *each<U>(this: void): AsyncGenerator<U> {}
  *[Symbol.iterator](): Iterator<T> { yield this.#hidden(1) as T; }
}
class Square extends Base<number> {
  sides = 4;
  constructor(private side: number, override readonly tag?: string) {
    console.log("before"); // expect: before
    super();
    console.log(this.side); // expect: 3
  }
  protected override area() { return this.side ** 2; }
  readonly = 1; declare = 2; static; private() {} abstract
  get<T>() {}
}
console.log(Object.keys(new Square(3)).join()); // expect: id,optional,definite,side,tag,sides,readonly,declare,static,abstract
console.log(Reflect.ownKeys(Base.prototype), Square.length, [...new (Base as any)(1)]); // expect: [ 'constructor', Symbol(Symbol.iterator) ] 2 [ 1 ]
console.log(new (class<T> implements I { constructor(readonly x: T) {} })(5).x); // expect: 5
