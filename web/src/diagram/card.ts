// One figure as a card: a heading, a row for each thing that it holds, and a footer.

import { svg } from "../dom.ts";
import type { Figure, Row } from "../protocol.ts";
import { size } from "../wording.ts";

/** The advance of a letter in the cards' monospaced type, and in its small size. */
const LETTER = 7.3;
const SMALL_LETTER = 6.1;
const PADDING = 9;
const HEADING = 36;
const ROW = 21;
const MAX_LETTERS = 22;
/** The widest card is then about 250 pixels. */
const MAX_LETTERS_NARROW = 15;

export interface Card {
  element: SVGGElement;
  width: number;
  height: number;
  /** Where each arrow starts, from the card's top. */
  ports: { y: number; target: number }[];
}

/** Arrows end beside the heading. */
export const INLET = HEADING / 2;

const letters = new Intl.Segmenter();

function shorten(text: string, most: number): string {
  const all = Array.from(letters.segment(text), ({ segment }) => segment);
  return all.length > most ? `${all.slice(0, most - 1).join("")}…` : text;
}

/** Letters from the East Asian blocks on are about twice as wide. */
const widthOf = (text: string) =>
  (text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0)) * LETTER;

function title({ kind, name }: Figure): string {
  if (kind === "roots") return "globals";
  if (kind === "environment") return "scope";
  return name || "(anonymous)";
}

/** Some of the VM's names for rows are longer than a card needs. */
const SHORT_NAMES = new Map([
  ["(value)", "value"],
  ["(temporary)", ""],
  ["(running function)", "(function)"],
]);

function rowName({ name, register }: Row): string {
  const plain = SHORT_NAMES.get(name) ?? name;
  return register === null ? plain : `r${String(register)} ${plain}`.trimEnd();
}

function kindName({ kind, is_open }: Figure): string {
  if (kind === "upvalue") return is_open ? "open upvalue" : "closed upvalue";
  return kind === "other" ? "value" : kind;
}

function contentText({ content }: Row): string {
  return "text" in content ? content.text.replace(/^\.\.\.$/, "…") : "";
}

/** `changed` names the rows to draw the eye to. */
export function card(figure: Figure, changed: (row: Row) => boolean, isNarrow: boolean): Card {
  const { kind, count, bytes, rows, has_more, is_garbage, is_open } = figure;
  const fit = (text: string) => shorten(text, isNarrow ? MAX_LETTERS_NARROW : MAX_LETTERS);
  const name = fit(title(figure));
  const times = count > 1 ? ` ×${count.toLocaleString("en")}` : "";
  const label = kindName(figure) + times;
  const amount = kind === "roots" || bytes === 0 ? "" : size(bytes);
  const lines = rows.map(row => ({ row, name: fit(rowName(row)), text: fit(contentText(row)) }));
  const width =
    2 * PADDING +
    Math.max(
      widthOf(name),
      (label.length + amount.length + 2) * SMALL_LETTER,
      ...lines.map(({ name, text }) => widthOf(name) + widthOf(text) + 14),
    );
  const rowCount = rows.length + Number(has_more);
  const height = HEADING + rowCount * ROW + (rowCount > 0 ? 4 : 0);
  const middle = (index: number) => HEADING + 2 + (index + 0.5) * ROW;
  const [left, right] = [{ x: PADDING }, { x: width - PADDING, "text-anchor": "end" }];

  const element = svg(
    "g",
    {
      class: `figure ${kind}${is_garbage ? " garbage" : ""}${is_open ? " open" : ""}`,
      "data-id": figure.id,
    },
    svg("title", {}, `${label} ${title(figure)}${is_garbage ? ", unreachable" : ""}`),
  );
  const frame = { width, height, rx: 7 };
  if (count > 1) element.append(svg("rect", { ...frame, class: "body behind", x: 4, y: 4 }));
  element.append(
    svg("rect", { ...frame, class: "body" }),
    svg("rect", {
      ...frame,
      class: "heading",
      "clip-path": `inset(0 0 ${String(height - HEADING)}px)`,
    }),
    svg("rect", { ...frame, class: "outline" }),
    svg("text", { ...left, y: 11, class: "kind" }, label),
    svg("text", { ...right, y: 11, class: "bytes" }, amount),
    svg("text", { ...left, y: 25, class: "name" }, name),
  );
  const ports: Card["ports"] = [];
  lines.forEach(({ row, name, text }, index) => {
    const y = middle(index);
    if (changed(row)) {
      const area = { x: 3, y: y - ROW / 2 + 1, width: width - 6, height: ROW - 2, rx: 4 };
      element.append(svg("rect", { ...area, class: "changed" }));
    }
    element.append(svg("text", { ...left, y, class: "key" }, name));
    if ("figure" in row.content) ports.push({ y, target: row.content.figure });
    else element.append(svg("text", { ...right, y, class: "content" }, text));
  });
  if (has_more) element.append(svg("text", { ...left, y: middle(rows.length), class: "key" }, "…"));
  return { element, width: Math.ceil(width), height, ports };
}
