// Paints the plot at once from the pictures at hand, moved and stretched to the present view.

import { themeColour } from "../core/colours.js";
import { byId, canvasIn, clamp, contextOf } from "../core/dom.js";
import { count, counted, duration } from "../core/format.js";
import { inView, selection } from "../core/navigation.js";
import { trace } from "../core/trace.js";
import * as view from "../core/view.js";
import { drawGutter } from "./gutter.js";
import { paintHighlights } from "./highlights.js";
import { paintShapes } from "./picture.js";
import { drawRuler } from "./ruler.js";
import { frames, newest, scrolled } from "./scene.js";

/** @typedef {import("./scene.js").Frame} Frame */

const plot = byId("plot");
const canvas = canvasIn(plot);
const context = contextOf(canvas);
const scrollbar = byId("scrollbar");
let scheduled = false;

/**
 * @param {Frame} frame
 * @param {number} shift downwards
 */
function paintPart(frame, shift) {
  const { from, to } = inView();
  const scale = (((frame.to - frame.from) / (to - from)) * plot.clientWidth) / frame.image.width;
  const offset = ((frame.from - from) / (to - from)) * plot.clientWidth;
  const place = (/** @type {number} */ x) => offset + scale * x;
  // Only the columns in view: a canvas cannot stretch to any size.
  const left = clamp(Math.floor(-offset / scale), 0, frame.image.width);
  const right = clamp(Math.ceil((plot.clientWidth - offset) / scale), left, frame.image.width);
  const [start, end] = [left, right].map((x) => clamp(place(x), -plot.clientWidth, 2 * plot.clientWidth));

  context.translate(0, shift);
  context.imageSmoothingEnabled = scale < 1;
  context.drawImage(
    frame.image,
    left,
    0,
    right - left,
    frame.image.height,
    start,
    frame.sheet.top,
    end - start,
    frame.image.height,
  );
  if (frame !== newest()) return;
  paintShapes(context, frame, place);
  paintHighlights(context, frame.sheet, place);
}

/** @param {Frame} frame */
function paintFrame(frame) {
  const shift = frame.sheet.scroll - scrolled();
  const edge = shift ? frame.sheet.top + frame.sheet.pinned_height : 0;

  for (const [top, height, by] of [
    [0, edge, 0],
    [edge + Math.max(shift, 0), plot.clientHeight, shift],
  ]) {
    if (height === 0) continue;
    context.save();
    context.beginPath();
    context.rect(0, top, plot.clientWidth, height);
    context.clip();
    paintPart(frame, by);
    context.restore();
  }
}

/** @param {Sheet} sheet */
function describe(sheet) {
  const { from, to } = inView();
  const range = selection();
  const total = sheet.estimated ? `about ${count(Number(sheet.messages.toPrecision(2)))}` : count(sheet.messages);
  const some = sheet.arrows_shown < sheet.messages || sheet.estimated;

  return [
    `${duration(to - from)} in view`,
    range && `${duration(range.to - range.from)} selected`,
    sheet.merged > 1 && `${count(sheet.merged)} rows merged into each line of pixels`,
    sheet.messages > 0 && `${total} ${sheet.messages === 1 ? "message" : "messages"}`,
    some &&
      `${sheet.arrows_shown ? counted(sheet.arrows_shown, "arrow") : "too dense for arrows"}: zoom in, or click a call for its own`,
  ]
    .filter(Boolean)
    .join("  ·  ");
}

function drawSelection() {
  const range = selection();
  const { from, to } = inView();
  const [left, right] = [range?.from ?? 0, range?.to ?? 0].map((time) =>
    clamp((100 * (time - from)) / (to - from), -1, 101),
  );

  byId("range").hidden = !range;
  Object.assign(byId("range").style, { left: `${left}%`, width: `${right - left}%` });
  byId("ruler").style.backgroundImage = range
    ? `linear-gradient(to right, transparent ${left}%, var(--selected) 0 ${right}%, transparent 0)`
    : "";
}

/** @param {Frame} frame */
function drawSurroundings({ sheet, image }) {
  const message = byId("plot-message");
  const spacer = /** @type {HTMLElement} */ (scrollbar.firstElementChild);

  drawRuler(sheet);
  drawGutter(sheet, sheet.scroll - scrolled());
  byId("status").textContent = describe(sheet);
  message.hidden = sheet.lanes > 0 && trace.calls + trace.events + trace.samples + trace.messages > 0;
  message.textContent = view.text("filter")
    ? `No row matches “${view.text("filter")}”.`
    : "The trace holds nothing to draw.";
  spacer.style.height = `${scrollbar.clientHeight + sheet.whole_height - image.height}px`;
  scrollbar.scrollTop = scrolled();
}

function draw() {
  const frame = newest();
  const [width, height] = [plot.clientWidth, plot.clientHeight].map((size) => Math.round(size * devicePixelRatio));

  scheduled = false;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.setTransform(width / plot.clientWidth, 0, 0, height / plot.clientHeight, 0, 0);
  context.fillStyle = themeColour("paper");
  context.fillRect(0, 0, plot.clientWidth, plot.clientHeight);
  drawSelection();
  if (!frame) return;

  const isCurrent = frame.from === inView().from && frame.to === inView().to && frame.sheet.scroll === scrolled();
  for (const other of isCurrent ? [frame] : frames) paintFrame(other);
  plot.dataset.shows = isCurrent ? "answer" : "guess";
  // The other rows scroll under the pinned ones.
  context.fillStyle = themeColour("accent");
  if (frame.sheet.pinned_height)
    context.fillRect(0, frame.sheet.top + frame.sheet.pinned_height - 1, plot.clientWidth, 2);
  drawSurroundings(frame);
}

export function startPlot() {
  scrollbar.onscroll = () => {
    if (Math.abs(scrollbar.scrollTop - scrolled()) >= 1 && !scheduled)
      view.slide({ scroll: Math.round(scrollbar.scrollTop) || null });
  };
  view.watch(() => {
    if (!scheduled) requestAnimationFrame(draw);
    scheduled = true;
  });
}
