// Places a job's operators in columns from left to right. An edge that skips columns gets a lane of its own in each.

/**
 * @import { Edge } from './types.js'
 * @typedef {{before: Place[], height: number, x: number, y: number}} Place `y` is its middle.
 */

export const BOX = { width: 204, height: 108 };
const GAP = { x: 48, y: 16 };
const LANE_HEIGHT = 4;

/** Every edge points to a later vertex. @param {number} count @param {Edge[]} edges */
function columnsOf(count, edges) {
  const columns = Array(count).fill(0);
  const inOrder = edges.toSorted((one, other) => one.to - other.to);
  for (const { from, to } of inOrder) columns[to] = Math.max(columns[to], columns[from] + 1);
  // A source stands next to its first reader.
  for (let vertex = 0; vertex < count; ++vertex) {
    const readers = edges.filter((edge) => edge.from === vertex).map((edge) => columns[edge.to]);
    if (columns[vertex] === 0 && readers.length > 0) columns[vertex] = Math.min(...readers) - 1;
  }
  return columns;
}

/** Puts each place level with those before it, as far as its neighbors allow. @param {Place[]} column */
function stack(column) {
  const wanted = new Map(
    column.map((place) => [place, place.before.reduce((sum, each) => sum + each.y / place.before.length, 0)]),
  );
  const wish = (/** @type {Place} */ place) => wanted.get(place) ?? 0;
  let free = -Infinity;
  let pushed = 0;
  for (const place of column.toSorted((one, other) => wish(one) - wish(other))) {
    place.y = Math.max(wish(place), free + place.height / 2);
    free = place.y + place.height / 2 + GAP.y;
    pushed += (place.y - wish(place)) / column.length;
  }
  for (const place of column) place.y -= pushed;
}

/**
 * @param {number} count @param {Edge[]} edges
 * @returns {{boxes: Place[], routes: Place[][], width: number, height: number}} A route has both its ends.
 */
export function layOut(count, edges) {
  /** @type {Place[][]} */
  const columns = [];
  /** @param {number} column @param {number} height */
  const addPlace = (column, height) => {
    /** @type {Place} */
    const place = { before: [], height, x: column * (BOX.width + GAP.x), y: 0 };
    (columns[column] ??= []).push(place);
    return place;
  };
  const columnOf = columnsOf(count, edges);
  const boxes = columnOf.map((column) => addPlace(column, BOX.height));
  const routes = edges.map(({ from, to }) => {
    const route = [boxes[from]];
    for (let column = columnOf[from] + 1; column < columnOf[to]; ++column) route.push(addPlace(column, LANE_HEIGHT));
    route.push(boxes[to]);
    route.slice(1).forEach((place, at) => place.before.push(route[at]));
    return route;
  });
  columns.forEach(stack);

  const places = columns.flat();
  const top = places.reduce((least, place) => Math.min(least, place.y - place.height / 2), Infinity);
  for (const place of places) place.y -= top;
  const height = places.reduce((most, place) => Math.max(most, place.y + place.height / 2), 0);
  return { boxes, routes, width: columns.length * (BOX.width + GAP.x) - GAP.x, height };
}
