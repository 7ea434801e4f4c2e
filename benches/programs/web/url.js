// Parsing absolute and relative URLs, and reading their parts.
const SIZE = 200000;

let total = 0;
for (let index = 0; index < SIZE; index++) {
  const page = new URL(`https://shop.example.com:8443/catalog/item-${index}?sort=price&page=2#reviews`);
  const image = new URL(`../images/${index % 100}.png`, "https://cdn.example.com/assets/css/");
  total += page.pathname.length + page.host.length + image.href.length;
}
console.log(total);
