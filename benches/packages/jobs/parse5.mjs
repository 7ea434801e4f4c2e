// Mending and writing out careless HTML.
import { parse, serialize } from "parse5";
import { below, pick, times, words, record, printDigest } from "../support/job.cjs";

const block = () => pick([`<p class=${words(1)}>${words(12)} &amp; <b>${words(2)}<i>${words(1)}</b></i>`, `<table><tr><td>${words(2)}<td>${below(99)}</table>`, `<ul><li>${words(3)}<li>&copy; ${words(3)}</ul>`]);
for (let page = 0; page < 15; page++) record(serialize(parse(`<!doctype html><title>${words(3)}</title>${times(150, block).join("\n")}`)));
printDigest();
