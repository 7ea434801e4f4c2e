// Rendering the pages of a manual.
import { marked } from "marked";
import { markdown, record, printDigest } from "../support/job.cjs";

for (let page = 0; page < 30; page++) record(marked.parse(markdown(50)));
printDigest();
