// no-stress: it builds megabytes of text
const attempt = (work) => { try { return work(); } catch (error) { return error.message; } };
const most = "a:" + "x".repeat(2 ** 21 - 2);
print(attempt(() => new URL(most).href.length)); // expect: 2097152
print(attempt(() => new URL(most + "x"))); // expect: A URL holds at most 2097152 bytes
print(attempt(() => new URL("http:" + "é".repeat(2049)))); // expect: A domain name holds at most 4096 bytes

const url = new URL("http://h/p");
print(attempt(() => (url.pathname = " ".repeat(2 ** 20))), url.href); // expect: A URL holds at most 2097152 bytes http://h/p
