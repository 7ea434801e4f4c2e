// The heap's picture on the page.

import { svg } from "../dom.ts";
import type { Figure, Picture, Row } from "../protocol.ts";
import { card } from "./card.ts";
import { arrange, type Arrow } from "./layout.ts";

/** A picture grows and shrinks between these to fit its pane. Below the least, the pane scrolls. */
const SCALES = { leastWide: 0.6, leastHigh: 0.8, most: 1.25 };
const NARROW_PAGE = 1100;
const FADE_MS = 600;

function drawArrow({ from, to, start, end, path }: Arrow, classes: string): SVGGElement {
  return svg(
    "g",
    { class: `arrow ${classes}`, "data-from": from, "data-to": to },
    svg("path", { d: path, class: "shaft" }),
    svg("circle", { cx: start.x, cy: start.y, r: 3 }),
    svg("path", { d: `M${String(end.x)} ${String(end.y)}l-7 -4v8z`, class: "head" }),
  );
}

export class Diagram {
  readonly #pane: HTMLElement;
  #figures = new Map<number, Figure>();
  /** What last pointed to each figure, so that it keeps its place when it becomes garbage. */
  #holders = new Map<number, number>();
  #drawn = "";
  #fading: Promise<unknown> = Promise.resolve();

  constructor(pane: HTMLElement) {
    this.#pane = pane;
    pane.onpointerover = ({ target }) => {
      this.#emphasise((target as Element).closest<SVGElement>(".figure")?.dataset.id);
    };
  }

  /** Forgets the last picture, so that nothing in the next is marked as changed. */
  forget(): void {
    [this.#figures, this.#drawn] = [new Map<number, Figure>(), ""];
  }

  /** Fades the garbage out. The next picture waits for that. */
  sweep(): void {
    const fades = Array.from(this.#pane.querySelectorAll(".garbage"), element => {
      const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : FADE_MS;
      return element.animate({ opacity: 0 }, { duration, fill: "forwards" }).finished;
    });
    this.#fading = Promise.allSettled(fades);
  }

  /** `file` is the program in the editor. */
  async show(picture: Picture, file: string): Promise<void> {
    await this.#fading;
    const json = JSON.stringify(picture.figures);
    if (json === this.#drawn) return;
    const cards = new Map(
      picture.figures.map(it => [it.id, card(it, row => this.#isNew(it, row))]),
    );
    this.#figures = new Map(picture.figures.map(figure => [figure.id, figure]));
    this.#drawn = json;

    const ties = picture.figures.flatMap(({ id, is_garbage }): [number, number][] => {
      const holder = this.#holders.get(id);
      return is_garbage && holder !== undefined && cards.has(holder) ? [[holder, id]] : [];
    });
    const isTight = document.body.clientWidth < NARROW_PAGE;
    const { corners, arrows, width, height } = arrange(cards, ties, isTight);
    const pairs = [...arrows.map(({ from, to }) => [from, to] as const).reverse(), ...ties];
    this.#holders = new Map(pairs.map(([from, to]) => [to, from]));
    const viewBox = [0, 0, width, height].join(" ");
    const drawing = svg("svg", { viewBox, role: "img", "aria-label": "The objects in the heap" });
    const fit = Math.min(1, (this.#pane.clientWidth || width) / (width * SCALES.leastHigh));
    const scaled = (length: number, scale: number) => `${String(length * scale)}px`;
    Object.assign(drawing.style, {
      minWidth: scaled(width, SCALES.leastWide),
      minHeight: scaled(height, SCALES.leastHigh * fit),
      maxWidth: scaled(width, SCALES.most),
      maxHeight: scaled(height, SCALES.most),
    });
    for (const [id, { element }] of cards) {
      const [corner, site] = [corners.get(id), this.#figures.get(id)?.site];
      element.setAttribute("transform", `translate(${[corner?.x, corner?.y].join(" ")})`);
      if (site?.file === file) element.dataset.line = String(site.line);
      drawing.append(element);
    }
    for (const arrow of arrows) {
      const garbage = this.#figures.get(arrow.from)?.is_garbage ? " garbage" : "";
      drawing.append(drawArrow(arrow, `${this.#figures.get(arrow.to)?.kind ?? ""}${garbage}`));
    }
    this.#pane.replaceChildren(drawing);
  }

  #isNew({ id }: Figure, row: Row): boolean {
    const before = this.#figures.get(id)?.rows;
    return before?.every(it => JSON.stringify(it) !== JSON.stringify(row)) ?? false;
  }

  #emphasise(id: string | undefined): void {
    for (const arrow of this.#pane.querySelectorAll<SVGElement>(".arrow")) {
      arrow.classList.toggle("emphasised", [arrow.dataset.from, arrow.dataset.to].includes(id));
    }
  }
}
