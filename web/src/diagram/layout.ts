// Places cards in ranks from left to right, or in one column, and routes each arrow from its row to its target.

import { Graph, layout } from "@dagrejs/dagre";
import { type Card, INLET } from "./card.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Arrow {
  from: number;
  to: number;
  start: Point;
  end: Point;
  path: string;
  /** Whether it comes in from the right. */
  isLeftward?: boolean;
}

export interface Layout {
  /** The top left corner of each card. */
  corners: Map<number, Point>;
  arrows: Arrow[];
  width: number;
  height: number;
}

const ROOMY = { ranksep: 52, marginx: 28 };
const TIGHT = { ranksep: 28, marginx: 12 };
const MARGIN = 24;
const CLEARANCE = 12;

const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** Level at every point, so that it meets each card squarely. */
function curve(points: Point[]): string {
  return points
    .map((to, index) => {
      const from = points[index - 1];
      if (!from) return `M${at(to)}`;
      const x = (from.x + to.x) / 2;
      return `C${at({ x, y: from.y })} ${at({ x, y: to.y })} ${at(to)}`;
    })
    .join("");
}

/** Out to the right, back to the left at height `y`, and in from the left. */
function loop(start: Point, end: Point, y: number): string {
  const turn = (from: Point, to: Point, reach: number) =>
    `C${at({ x: from.x + reach, y: from.y })} ${at({ x: to.x + reach, y: to.y })} ${at(to)}`;
  const [right, left] = [start.x, end.x - 6].map(x => ({ x, y })) as [Point, Point];
  const back = `L${at(left)}${turn(left, { ...end, x: left.x }, -20)}L${at(end)}`;
  return `M${at(start)}${turn(start, right, 26)}${back}`;
}

/** `ties` are pairs of cards that are placed as if an arrow joined them. */
export function arrange(
  cards: Map<number, Card>,
  ties: [number, number][],
  isTight: boolean,
): Layout {
  const graph = new Graph();
  const spacing = { ...(isTight ? TIGHT : ROOMY), nodesep: 2 * CLEARANCE, edgesep: CLEARANCE };
  graph.setGraph({ rankdir: "LR", marginy: MARGIN, ...spacing });
  // The library sorts keys that look like integers, which would lose the order of the rows.
  const key = (id: number) => `#${String(id)}`;
  for (const [id, { width, height }] of cards) graph.setNode(key(id), { width, height });
  for (const [id, { ports }] of cards) {
    for (const { target } of ports) if (target !== id) graph.setEdge(key(id), key(target), {});
  }
  for (const [from, to] of ties) graph.setEdge(key(from), key(to), {});
  // The first order is that of the rows, which the library's search for a better one cannot see.
  layout(graph, { disableOptimalOrderHeuristic: true });

  const boxOf = (id: number) => graph.node(key(id)) as Point & Pick<Card, "width" | "height">;
  const cornerOf = (id: number) => {
    const { x, y, width, height } = boxOf(id);
    return { x: x - width / 2, y: y - height / 2 };
  };
  const halfRank = (x: number) =>
    Math.max(0, ...[...cards.keys()].map(boxOf).map(box => (box.x === x ? box.width / 2 : 0)));

  const arrows = [...cards].flatMap(([from, { ports, width }]) =>
    ports.map(({ y, target: to }) => {
      const [source, target] = [cornerOf(from), cornerOf(to)];
      const start = { x: source.x + width, y: source.y + y };
      const end = { x: target.x, y: target.y + INLET };
      if (end.x < start.x) {
        // It passes over every card on its way back.
        const passed = [...cards.keys()].map(cornerOf).filter(({ x }) => x < start.x && x >= end.x);
        const top = Math.min(source.y, target.y, ...passed.map(({ y }) => y));
        return {
          from,
          to,
          start,
          end,
          path: loop(start, end, top - CLEARANCE),
        };
      }
      // An arrow runs level through each rank that it passes, in the lane that was left for it.
      const { points } = graph.edge(key(from), key(to)) as { points: Point[] };
      const lanes = [
        { ...start, x: boxOf(from).x },
        ...points.slice(1, -1),
        { ...end, x: boxOf(to).x },
      ]
        .filter(({ x }) => halfRank(x) > 0)
        .flatMap(({ x, y }) => [-1, 1].map(side => ({ x: x + side * halfRank(x), y })));
      return { from, to, start, end, path: curve([start, ...lanes.slice(1, -1), end]) };
    }),
  );
  const { width, height } = graph.graph() as Pick<Layout, "width" | "height">;
  return {
    corners: new Map([...cards.keys()].map(id => [id, cornerOf(id)])),
    arrows,
    width,
    height,
  };
}

/** For a narrow pane: one card below another, with the arrows in lanes on the right. */
export function stack(cards: Map<number, Card>): Layout {
  const [gap, lane, mostLanes] = [14, 7, 5];
  const corners = new Map<number, Point>();
  let height = gap;
  // Depth first, so that a card lies close below the one that holds it.
  const place = (id: number) => {
    const card = cards.get(id);
    if (!card || corners.has(id)) return;
    corners.set(id, { x: 8, y: height });
    height += card.height + gap;
    for (const { target } of card.ports) place(target);
  };
  for (const id of cards.keys()) place(id);

  const widest = Math.max(...Array.from(cards.values(), ({ width }) => width));
  const edge = (id: number, y: number) => {
    const corner = corners.get(id) ?? { x: 0, y: 0 };
    return { x: corner.x + (cards.get(id)?.width ?? 0), y: corner.y + y };
  };
  const ends = [...cards].flatMap(([from, { ports }]) =>
    ports.map(({ y, target: to }) => ({ from, to, start: edge(from, y), end: edge(to, INLET) })),
  );
  const length = ({ start, end }: { start: Point; end: Point }) => Math.abs(end.y - start.y);
  // Each arrow takes the first lane in which it meets none of the shorter ones.
  const taken: { top: number; bottom: number; index: number }[] = [];
  const arrows = ends
    .sort((a, b) => length(a) - length(b))
    .map(arrow => {
      const { start, end } = arrow;
      const [top, bottom] = [Math.min(start.y, end.y), Math.max(start.y, end.y)];
      const met = taken.filter(other => other.top <= bottom && top <= other.bottom);
      let index = 0;
      while (met.some(other => other.index === index)) index++;
      taken.push({ top, bottom, index });
      const x = widest + 26 + (index % mostLanes) * lane;
      const bend = 5 * Math.sign(end.y - start.y);
      const down = `L${at({ x: x - 5, y: start.y })}Q${at({ x, y: start.y })} ${at({ x, y: start.y + bend })}`;
      const back = `L${at({ x, y: end.y - bend })}Q${at({ x, y: end.y })} ${at({ x: x - 5, y: end.y })}`;
      return { ...arrow, path: `M${at(start)}${down}${back}L${at(end)}`, isLeftward: true };
    });
  return { corners, arrows, width: widest + 26 + mostLanes * lane, height };
}
