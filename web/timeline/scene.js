// Keeps the timeline's pictures: the newest, and a few from which to redraw while the next comes.

import { isDark } from "../core/colours.js";
import { byId, clamp } from "../core/dom.js";
import { endRevealing, inView, isRevealing } from "../core/navigation.js";
import { follower } from "../core/server.js";
import * as view from "../core/view.js";
import { fetchPicture } from "./picture.js";

/** @typedef {import("./picture.js").Picture & {from: number, to: number, look: string, wish: string}} Frame */

const SPARE_FRAMES = 2;
/** A rough picture is refined once the view has rested so long. */
const PAUSE_MS = 60;
const LOWEST_PLOT = 40;
const TALLEST_LANE = 200;

/** @type {Frame[]} The newest is last, and the widest first. */
export let frames = [];
/** Tells a frame from an earlier one of the same view. */
let serial = 0;

export function newest() {
  return frames.at(-1);
}

export function paletteParameters() {
  return { dark: isDark(), ...view.some("hide", "colour", "find", "region") };
}

/** What all frames that can stand in for each other share. */
function look() {
  const plot = byId("plot");
  return {
    width: Math.max(plot.clientWidth, 1),
    height: Math.max(plot.clientHeight, LOWEST_PLOT),
    ...paletteParameters(),
    ...view.some("lane", "flame", "fold", "pin", "move", "filter", "arrows", "nomarks"),
  };
}

export function sceneParameters() {
  return { ...look(), ...inView(), ...view.some("scroll", "pick") };
}

/** @param {number} wanted */
export function boundedScroll(wanted) {
  const frame = newest();
  return frame ? Math.round(clamp(wanted, 0, frame.sheet.whole_height - frame.image.height)) : 0;
}

export function scrolled() {
  return boundedScroll(view.number("scroll", 0));
}

/** @param {number} by pixels */
export function scrollRows(by) {
  view.slide({ scroll: boundedScroll(scrolled() + by) || null });
}

/**
 * @param {number} factor
 * @param {number} [y] in the plot, of the row that keeps its place
 */
export function stretchRows(factor, y = 0) {
  const frame = newest();
  if (!frame) return;
  const { row_height: height, merged, top, pinned_height: pinned, lanes } = frame.sheet;
  const before = view.number("lane", height / merged);
  // Heights are whole pixels, or whole numbers of lanes to a pixel.
  const round = factor > 1 ? Math.ceil : Math.floor;
  const lane = Math.min(
    before * factor >= 1 ? round(before * factor) : 1 / -round(-1 / (before * factor)),
    TALLEST_LANE,
  );
  const offset = Math.max(y - top - pinned, 0);
  const scroll = Math.max(Math.round(((view.number("scroll", 0) + offset) * lane) / before - offset), 0);
  const fits = factor < 1 && lane < 1 && lane * lanes < frame.image.height;

  view.slide(fits ? { lane: null, scroll: null } : { lane, scroll: scroll || null });
}

/** @param {Frame[]} kept */
function replaceFrames(kept) {
  // The collector does not know how much a canvas weighs.
  for (const frame of frames) if (!kept.includes(frame)) frame.image.width = 0;
  frames = kept;
}

/** @param {Frame} frame */
function keep(frame) {
  serial++;
  const alike = frames.filter((other) => other.look === frame.look);
  const widest = alike.filter((other) => other.to - other.from > frame.to - frame.from).slice(0, 1);
  replaceFrames([...new Set([...widest, ...alike.slice(-SPARE_FRAMES), frame])]);
}

/**
 * @param {ReturnType<typeof sceneParameters>} wish
 * @param {view.Changes} manner
 * @returns {Promise<Frame>}
 */
async function fetchFrame(wish, manner) {
  const known = { from: wish.from, to: wish.to, look: JSON.stringify(look()), wish: JSON.stringify(wish) };
  return { ...(await fetchPicture("timeline", { ...wish, ...manner })), ...known };
}

const follow = follower(
  () => ({ wish: sceneParameters(), reveal: isRevealing() }),
  async ({ wish, reveal }) => {
    const frame = await fetchFrame(wish, { reveal, quick: true });

    keep(frame);
    if (reveal) {
      endRevealing();
      view.slide({ scroll: frame.sheet.scroll || null });
    }
    view.refresh();
  },
);

function needsRefining() {
  return newest()?.sheet.rough && newest()?.wish === JSON.stringify(sceneParameters());
}

const refine = follower(
  () => needsRefining() && { wish: sceneParameters(), serial },
  async (wanted) => {
    const rough = newest();

    if (!wanted) return;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (rough !== newest() || !needsRefining()) return;
    const exact = await fetchFrame(wanted.wish, {});
    replaceFrames(frames.map((frame) => (frame === rough ? exact : frame)));
    view.refresh();
  },
);

export function startScene() {
  new ResizeObserver(view.refresh).observe(byId("plot"));
  view.watch(follow);
  view.watch(refine);
}
