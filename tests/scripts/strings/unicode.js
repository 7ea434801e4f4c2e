print("Straße ÿ".toUpperCase(), "ΟΔΟΣ ΣΑΣ. Σ".toLowerCase());
print("e\u0301\ud800e\u0301".normalize() === "é\ud800é", "ﬁ½".normalize("NFKD"));
print([..."a😀\ud800"].length, "\ud800".isWellFormed(), "a\udc00".toWellFormed() === "a\ufffd");
print(encodeURIComponent("a b/😀"), decodeURI("%2F%41%C3%A9"), escape("é€"), unescape("%u20AC%4"));
try { decodeURIComponent("%C0%80"); } catch (error) { print(error.name); }

// expect: STRASSE Ÿ οδος σας. σ
// expect: true fi1⁄2
// expect: 3 false true
// expect: a%20b%2F%F0%9F%98%80 %2FAé %E9%u20AC €%4
// expect: URIError
