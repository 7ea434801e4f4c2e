// Where each variable lives and why, with each function's bytecode.

import { html } from "./dom.ts";
import type { Explained, ExplainedFunction } from "./protocol.ts";

/** A huge program would otherwise take the page a long time to lay out. */
const MAX_FUNCTIONS = 200;

function holdings({ parent, is_lifted, captures, captures_environment }: ExplainedFunction) {
  if (parent === null) return "Globals are not listed: no closure needs to capture one.";
  const names = captures.map(({ name }) => name);
  if (captures_environment) names.unshift("the environment around it");
  const held = names.join(", ") || "nothing";
  return is_lifted
    ? `It never escapes, so it has no closure. Each call passes it ${held}.`
    : `Its closure holds ${held}.`;
}

function card(explained: ExplainedFunction, reasons: string[], entry: string | null): HTMLElement {
  // The lines of an entry are not the editor's.
  const at = (line: number): Record<string, number> =>
    entry === null ? { "data-line": line } : {};
  const { name, place, variables, bytecode, parent } = explained;
  const rows = variables.map(({ name, place, storage }, index) =>
    html(
      "tr",
      at(place.line),
      html("th", { scope: "row" }, name),
      html("td", {}, html("span", { class: `tag ${storage}` }, storage)),
      html("td", {}, reasons[index] ?? ""),
    ),
  );
  const line = html("small", {}, entry === null ? `line ${String(place.line)}` : "in the REPL");
  const listing = [html("summary", {}, "Bytecode"), html("pre", {}, bytecode)];
  return html(
    "article",
    {},
    html("h3", at(place.line), name, line),
    html("p", {}, holdings(explained)),
    html("table", {}, ...rows),
    html("details", parent === null ? {} : { open: "" }, ...listing),
  );
}

export function explanationCards({
  explanation: { functions },
  reasons,
  entry,
}: Explained): Node[] {
  const cards = functions
    .slice(0, MAX_FUNCTIONS)
    .map((it, index) => card(it, reasons[index] ?? [], entry));
  if (entry !== null) cards.unshift(html("h2", { class: "entry" }, entry));
  if (functions.length > MAX_FUNCTIONS) {
    cards.push(html("p", {}, `Only the first ${String(MAX_FUNCTIONS)} functions are shown.`));
  }
  return cards;
}
