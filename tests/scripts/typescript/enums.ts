enum Colour { Red, Green = 5, Blue, "Light Blue" = Blue * 2, Next, Colour = -1, Zero }
console.log(JSON.stringify(Colour)); // expect: {"0":"Zero","5":"Green","6":"Blue","12":"Light Blue","13":"Next","Red":0,"Green":5,"Blue":6,"Light Blue":12,"Next":13,"Colour":-1,"-1":"Colour","Zero":0}

// A string has no way back, however it is written.
const enum Text { A = "a", B = `${A}b`, C = A + Text.B, D = "abc".length }
console.log(JSON.stringify(Text)); // expect: {"3":"D","A":"a","B":"ab","C":"aab","D":3}

enum Flags { Read = 1 << 0, Write = 1 << 1 }
enum Flags { Both = Read | Write }
declare const enum Inlined { One = 1 }
console.log(Flags.Both, Flags[3], Inlined.One); // expect: 3 Both 1

function local(base: number) {
  enum Flags { First = base, Second, Third = (() => Second + 1)() }
  { enum Flags { Inner = 9 } base = Flags.Inner; }
  return [Flags.Second, Flags.Third, base, Object.keys(Flags).length];
}
console.log(local(1), local(10)); // expect: [ 2, 3, 9, 6 ] [ 11, 12, 9, 6 ]
