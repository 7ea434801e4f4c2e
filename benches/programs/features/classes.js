// Construction, inheritance, private fields and polymorphic method calls.
const SIZE = 150000;

class Shape {
  static made = 0;
  #id = Shape.made++;
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  weight() {
    return this.x + this.y + (this.#id & 7);
  }
}

class Box extends Shape {
  constructor(x, y, width, height) {
    super(x, y);
    this.width = width;
    this.height = height;
  }
  weight() {
    return super.weight() + this.width * this.height;
  }
}

class Square extends Box {
  constructor(x, y, side) {
    super(x, y, side, side);
  }
}

let checksum = 0;
for (let i = 0; i < SIZE; i++) {
  const shapes = [new Shape(i, 1), new Box(1, i, 3, 4), new Square(2, 2, i % 9)];
  for (let at = 0; at < shapes.length; at++) {
    checksum = (checksum + shapes[at].weight() + (shapes[at] instanceof Box ? 1 : 0)) % 1000003;
  }
}
console.log(checksum);
