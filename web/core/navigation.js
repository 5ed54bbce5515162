// The time that is in view, the selected range and the picked record, and the ways to change them.

import { byId, clamp } from "./dom.js";
import { attempt, json } from "./server.js";
import { trace } from "./trace.js";
import * as view from "./view.js";

/** @typedef {{from: number, to: number}} Range */

const SHORTEST = 10;
const MARGIN = 0.05;
const LEAST_PIXELS = 8;

/**
 * The nearest window that lies in the trace.
 * @param {number} from
 * @param {number} to
 * @returns {Range}
 */
function bounded(from, to) {
  const length = Math.min(Math.max(Math.round(to - from), SHORTEST, Math.ceil(to / 2 ** 48)), trace.end);
  const start = clamp(Math.round((from + to - length) / 2), 0, trace.end - length);
  return { from: start, to: start + length };
}

export function inView() {
  return bounded(view.number("from", 0), view.number("to", trace.end));
}

/**
 * As changes to the view.
 * @param {number} from
 * @param {number} to
 */
export function showing(from, to) {
  const range = bounded(from, to);
  return range.to - range.from === trace.end ? { from: null, to: null } : range;
}

/** @param {number} x in the plot */
export function timeAt(x) {
  const { from, to } = inView();
  return from + ((to - from) * x) / byId("plot").clientWidth;
}

/**
 * @param {number} factor above 1 zooms out
 * @param {number} [anchor] the time that keeps its place
 */
export function zoomed(factor, anchor) {
  const { from, to } = inView();
  const fixed = anchor ?? (from + to) / 2;
  // Whole nanoseconds would swallow a small step out of the shortest window.
  const scale = factor > 1 ? Math.max(factor, 1 + 1 / (to - from)) : Math.max(factor, SHORTEST / (to - from));
  return showing(fixed - (fixed - from) * scale, fixed + (to - fixed) * scale);
}

/** @param {number} share of the window, to the right */
export function panned(share) {
  const { from, to } = inView();
  return showing(from + (to - from) * share, to + (to - from) * share);
}

/** @param {Range} range */
export function framing({ from, to }) {
  return showing(from - (to - from) * MARGIN, to + (to - from) * MARGIN);
}

/** @returns {Range | null} */
export function selection() {
  if (!view.text("first") && !view.text("last")) return null;
  return { from: Math.round(view.number("first", 0)), to: Math.round(view.number("last", trace.end)) };
}

/**
 * As changes to the view.
 * @param {number} one
 * @param {number} other
 */
export function selecting(one, other) {
  const [first, last] = [one, other].map((time) => clamp(Math.round(time), 0, trace.end)).sort((a, b) => a - b);
  return { first, last };
}

let revealing = "";

/** Whether the rows are yet to scroll to the picked record. */
export function isRevealing() {
  return revealing !== "" && revealing === view.text("pick");
}

export function endRevealing() {
  revealing = "";
}

/**
 * The least change of window that shows a record well.
 * @param {Item} item
 */
function approaching(item) {
  const { from, to } = inView();
  const [start, end] = [Math.min(item.start, item.end), Math.max(item.start, item.end)];
  const pixels = ((end - start) / (to - from)) * byId("plot").clientWidth;

  if (end > start && pixels < LEAST_PIXELS) return showing(start - 8 * (end - start), end + 8 * (end - start));
  if (start >= from && end <= to) return {};
  if (end - start > to - from) return framing({ from: start, to: end });
  return showing((start + end - to + from) / 2, (start + end + to - from) / 2);
}

/**
 * Picks a record and brings it into view.
 * @param {string} pick
 */
export async function reveal(pick) {
  const item = await json("item", { pick });
  revealing = pick;
  view.set({ ...approaching(item), pick });
}

/** To the picked record, if it takes any time. */
export function zoomToPick() {
  return attempt(zoomToPick, async () => {
    /** @type {Item} */
    const { start, end } = await json("item", view.some("pick"));
    view.set(start === end ? zoomed(0.25, start) : framing({ from: Math.min(start, end), to: Math.max(start, end) }));
  });
}

export function zoomToSelection() {
  const range = selection();
  if (range) view.set(showing(range.from, range.to));
  else if (view.text("pick")) zoomToPick();
}

export function selectView() {
  view.set(selecting(inView().from, inView().to));
}
