const url = new URL("../b c/?q=1#top", "https://user:pw@Bücher.example:8443/a/x/y");
print(url.href); // expect: https://user:pw@xn--bcher-kva.example:8443/a/b%20c/?q=1#top
print(url.origin, url.pathname, url.search); // expect: https://xn--bcher-kva.example:8443 /a/b%20c/ ?q=1
url.port = 443;
url.protocol = "no good";
url.username = url.password = "";
print(JSON.stringify({ url })); // expect: {"url":"https://xn--bcher-kva.example/a/b%20c/?q=1#top"}

// The parameters and the URL follow each other.
const params = url.searchParams;
params.append("é", "a&b c");
print(url.search); // expect: ?q=1&%C3%A9=a%26b+c
params.delete("q");
url.hash = "";
print(url.href); // expect: https://xn--bcher-kva.example/a/b%20c/?%C3%A9=a%26b+c
url.search = "z=1&a=2&z=3";
params.sort();
console.log(params); // expect: URLSearchParams { 'a' => '2', 'z' => '1', 'z' => '3' }
params.set("z", "4");
print([...params].join(";"), params.size, params.has("z", "1")); // expect: a,2;z,4 2 false
print(new URLSearchParams({ a: 1, b: "\ud800" }).toString()); // expect: a=1&b=%EF%BF%BD

print(URL.canParse("/x"), URL.parse("/x"), URL.canParse("/x", "http://h")); // expect: false null true
try { new URL("nope"); } catch (error) { print(error.name, error.code); } // expect: TypeError ERR_INVALID_URL
print(new URL("blob:".repeat(20_000) + "https://a.example").origin); // expect: null
