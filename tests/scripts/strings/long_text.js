// Long text is read in pieces, and what lies across the end of one is still found.
// no-stress: the texts are long
const length = 300000;
for (const [filler, at] of [["a", 32766], ["a", 32768], ["Ж", 32767], ["a", length - 3]]) {
  const text = filler.repeat(at) + "xyz" + filler.repeat(length - 3 - at);
  const copy = text.slice(0, 5) + text.slice(5);
  const places = [text.search(/xyz/), text.search(/[x-z]/), /^[^x]*/.exec(text)[0].length, /^.*?x/.exec(text)[0].length];
  console.log(...places, text.lastIndexOf(text.slice(1)), text < copy + "a", { [text]: 1 }[copy]);
}
// expect: 32766 32766 32766 32767 1 true 1
// expect: 32768 32768 32768 32769 1 true 1
// expect: 32767 32767 32767 32768 1 true 1
// expect: 299997 299997 299997 299998 1 true 1
