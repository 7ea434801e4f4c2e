// The heap's picture on the page.

import { svg } from "../dom.ts";
import type { Figure, Picture, Row } from "../protocol.ts";
import { card } from "./card.ts";
import { arrange, type Arrow, stack } from "./layout.ts";

/** A picture grows and shrinks between these to fit its pane. Below the least, the pane scrolls. */
const SCALES = { leastWide: 0.75, leastHigh: 0.8, most: 1.25 };
const NARROW_PAGE = 1100;
/** In a narrower pane, cards that would have to shrink below `LEAST_LEGIBLE` go in one column. */
const NARROW_PANE = 600;
const LEAST_LEGIBLE = 0.9;
const FADE_MS = 600;

function drawArrow(
  { from, to, start, end, path, isLeftward }: Arrow,
  classes: string,
): SVGGElement {
  const head = `M${String(end.x)} ${String(end.y)}l${isLeftward ? "7" : "-7"} -4v8z`;
  return svg(
    "g",
    { class: `arrow ${classes}`, "data-from": from, "data-to": to },
    svg("path", { d: path, class: "shaft" }),
    svg("circle", { cx: start.x, cy: start.y, r: 3 }),
    svg("path", { d: head, class: "head" }),
  );
}

const byId = ({ figures }: Picture) => new Map(figures.map(figure => [figure.id, figure]));

/** What points to each figure. */
function holdersIn({ figures }: Picture): Map<number, number> {
  const pairs = figures.flatMap(({ id, rows }) =>
    rows.flatMap(({ content }) => ("figure" in content ? [[content.figure, id] as const] : [])),
  );
  return new Map(pairs.reverse());
}

function isNew(before: Figure | undefined, row: Row): boolean {
  return before?.rows.every(it => JSON.stringify(it) !== JSON.stringify(row)) ?? false;
}

export class Diagram {
  readonly #pane: HTMLElement;
  #figures = new Map<number, Figure>();
  /** What last pointed to each figure, so that it keeps its place when it becomes garbage. */
  #holders = new Map<number, number>();
  #drawn = "";
  #redraw: (() => void) | undefined;
  #width = 0;
  #fading: Promise<unknown> = Promise.resolve();

  constructor(pane: HTMLElement) {
    this.#pane = pane;
    pane.onpointerover = ({ target }) => {
      this.#emphasise((target as Element).closest<SVGElement>(".figure")?.dataset.id);
    };
    new ResizeObserver(() => {
      if (pane.offsetWidth !== this.#width) requestAnimationFrame(() => this.#redraw?.());
    }).observe(pane);
  }

  /** Greys the picture out until the next, in which nothing is marked as changed. */
  forget(): void {
    [this.#figures, this.#drawn] = [new Map<number, Figure>(), ""];
    this.#pane.classList.add("stale");
  }

  /** Fades the garbage out. The next picture waits for that. */
  sweep(): void {
    const fades = Array.from(this.#pane.querySelectorAll(".garbage"), element => {
      const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : FADE_MS;
      return element.animate({ opacity: 0 }, { duration, fill: "forwards" }).finished;
    });
    this.#fading = Promise.allSettled(fades);
  }

  /** `file` is the program in the editor. Changes are since `before`, or else the last picture. */
  async show(picture: Picture, before: Picture | null, file: string): Promise<void> {
    await this.#fading;
    const json = JSON.stringify(picture.figures);
    if (json === this.#drawn) return;
    const earlier = before ? byId(before) : this.#figures;
    if (before) this.#holders = holdersIn(before);
    [this.#figures, this.#drawn] = [byId(picture), json];
    this.#pane.classList.remove("stale");
    this.#redraw = () => {
      this.#draw(picture, earlier, file);
    };
    this.#redraw();
  }

  #draw(picture: Picture, earlier: Map<number, Figure>, file: string): void {
    this.#width = this.#pane.offsetWidth;
    const [room, figures] = [this.#pane.clientWidth || Infinity, byId(picture)];
    const isNarrow = room < NARROW_PANE;
    const cards = new Map(
      picture.figures.map(it => [it.id, card(it, row => isNew(earlier.get(it.id), row), isNarrow)]),
    );
    const ties = picture.figures.flatMap(({ id, is_garbage }): [number, number][] => {
      const holder = this.#holders.get(id);
      return is_garbage && holder !== undefined && cards.has(holder) ? [[holder, id]] : [];
    });
    const isTight = document.body.clientWidth < NARROW_PAGE;
    const ranks = arrange(cards, ties, isTight);
    const isStacked = isNarrow && ranks.width * LEAST_LEGIBLE > room;
    const { corners, arrows, width, height } = isStacked ? stack(cards) : ranks;
    const pairs = [...ranks.arrows.map(({ from, to }) => [from, to] as const).reverse(), ...ties];
    this.#holders = new Map(pairs.map(([from, to]) => [to, from]));
    const viewBox = [0, 0, width, height].join(" ");
    const drawing = svg("svg", { viewBox, role: "img", "aria-label": "The objects in the heap" });
    const fit = Math.min(1, room / (width * SCALES.leastHigh));
    const scaled = (length: number, scale: number) => `${String(length * scale)}px`;
    Object.assign(drawing.style, {
      minWidth: scaled(width, SCALES.leastWide),
      minHeight: scaled(height, SCALES.leastHigh * fit),
      maxWidth: scaled(width, SCALES.most),
      maxHeight: scaled(height, SCALES.most),
    });
    for (const [id, { element }] of cards) {
      const [corner, site] = [corners.get(id), figures.get(id)?.site];
      element.setAttribute("transform", `translate(${[corner?.x, corner?.y].join(" ")})`);
      if (site?.file === file) element.dataset.line = String(site.line);
      drawing.append(element);
    }
    for (const arrow of arrows) {
      const garbage = figures.get(arrow.from)?.is_garbage ? " garbage" : "";
      drawing.append(drawArrow(arrow, `${figures.get(arrow.to)?.kind ?? ""}${garbage}`));
    }
    this.#pane.replaceChildren(drawing);
  }

  #emphasise(id: string | undefined): void {
    for (const arrow of this.#pane.querySelectorAll<SVGElement>(".arrow")) {
      arrow.classList.toggle("emphasised", [arrow.dataset.from, arrow.dataset.to].includes(id));
    }
  }
}
