// Rendering the pages of a manual, with links and typography.
import MarkdownIt from "markdown-it";
import { markdown, record, printDigest } from "../support/job.cjs";

const renderer = new MarkdownIt({ linkify: true, typographer: true });
for (let page = 0; page < 20; page++) record(renderer.render(`${markdown(50)}\n\n"See" example.com -- (c)`));
printDigest();
