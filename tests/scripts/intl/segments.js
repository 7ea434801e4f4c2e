// Segments cover their text, however long it is.
// no-stress: it makes thousands of segments
const split = (text, granularity) => [...new Intl.Segmenter("en", { granularity }).segment(text)];
print(split("e\u0301🇩🇪👩‍👩‍👧", "grapheme").map(part => part.index).join());
print(split("Hi there. It's 3.5 km!", "sentence").map(part => part.segment).join("|"));
const words = split("can't stop, 3.14 ".repeat(200) + "x".repeat(3000), "word").filter(part => part.isWordLike);
print(words.length, [...new Set(words.map(part => part.segment.length))].join());
print(new Intl.Segmenter("ja", { granularity: "word" }).segment("今日は天気がいい").containing(4).segment);

// expect: 0,2,6
// expect: Hi there. |It's 3.5 km!
// expect: 601 5,4,3000
// expect: 天気
