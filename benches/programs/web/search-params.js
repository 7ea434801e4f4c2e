// Reading, changing and writing the query of a URL.
const SIZE = 100000;

let total = 0;
for (let index = 0; index < SIZE; index++) {
  const params = new URLSearchParams(`q=caf%C3%A9+au+lait&page=${index}&tag=a&tag=b`);
  params.set("page", `${index + 1}`);
  total += params.get("q").length + params.getAll("tag").length + params.toString().length;
}
console.log(total);
