import data from "./parts/data.json" with { type: "json" };

const { url, filename, dirname } = import.meta;
console.log(data.sizes.length, this); // expect: 2 undefined
console.log(url.startsWith("file:///"), filename.slice(dirname.length + 1)); // expect: true detected.js
