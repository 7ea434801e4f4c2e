// Operators agree across the sizes at which a BigInt changes its form: none allocated, one word, two, and more.
for (const bits of [46n, 47n, 63n, 64n, 127n, 128n, 192n]) {
  const a = (1n << bits) - 1n;
  let next = a;
  next++;
  const results = [a + 1n - next, -a - a, a * -a, (a * a) / next, -(a * a) % next, -a >> 3n, -a & 0xffn, ~a | 6n];
  console.log(results.map(result => result.toString(36)).join(" "));
}
console.log(BigInt.asIntN(65, 2n ** 64n), BigInt.asUintN(70, -1n), (-6n) ** 51n);
console.log(Number(2n ** 128n + 2n ** 75n), Number(2n ** 128n + 2n ** 75n + 1n), 2n ** 64n < 2 ** 64);
const long = 7n ** 20000n;
console.log(BigInt(`${long}`) === long, `${long}`.length, (long * long + 5n) % long);
// expect: 0 -1dvxwqtywu -ha6nuuewodh6qisni9 oxyydezge -1 -348vaodfk 1 -oxyydezga
// expect: 0 -2rrvthnxtq -1x4qnfdnms9omrkujup 1dvxwqtywu -1 -68hqlcqv4 1 -1dvxwqtywq
// expect: 0 -3w5e11264sgse -3sehh9hzsfex33ijl4bbrwphd 1y2p0ij32e8e6 -1 -8rc4kbdvss1s 1 -1y2p0ij32e8e2
// expect: 0 -7sas224c9kxku -f5lxx1zz5pnok6cyejdnd7ri9 3w5e11264sgse -1 -hio94mrrlk3k 1 -3w5e11264sgsa
// expect: 0 -f5lxx1zz5pnorynqglhzmsp32 -1lfafl2rimniit5xrz7x94l1x55v23qdxksz19wvxbfca639c1 7ksyyizzkutudzbv8aqztecji -1 -y3mdbdhy3uqaqwzejcdh6akg 1 -7ksyyizzkutudzbv8aqztecje
// expect: 0 -ub7vu3zybfbdjxbgx6zz9le66 -6dp5qcb22im238nr3wvp0ic7peyo491jomn7inkv66wd3xyfi9 f5lxx1zz5pnorynqglhzmsp32 -1 -1w78qmqzw7pglhtyt2oqycl4w 1 -f5lxx1zz5pnorynqglhzmsp2y
// expect: 0 -3a0614sgz2fblzkgjwly291qum5dtfjdoxiozi -2op9vv3r85y0ag8ukw7bqnnknjigy9r4407r3a1ik53se9eno8re83cg7mhea1vc205vgmykr29 1n030ke8hj7nszs89yaz14ivfb2owprougrchq -1 -7didkjs26wgh4h118sddn2cxevu437ylt3f28 1 -1n030ke8hj7nszs89yaz14ivfb2owprougrchm
// expect: -18446744073709551616n 1180591620717411303423n -4849687664788584363858837602739217760256n
// expect: 3.402823669209385e+38 3.4028236692093854e+38 false
// expect: true 16902 5n
