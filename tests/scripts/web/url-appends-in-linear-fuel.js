// flags: --fuel 300000
// no-stress: it has thousands of calls
const url = new URL("http://h/");
for (let index = 0; index < 5000; index++) url.searchParams.append("key", index);
print(url.href.length); // expect: 43899
