// Zooming, panning, selecting and picking with a mouse, a touchpad or fingers.

import { byId, clamp, followPress, pointOf } from "../core/dom.js";
import { inView, panned, selecting, showing, timeAt, zoomed, zoomToPick } from "../core/navigation.js";
import { attempt, json } from "../core/server.js";
import * as view from "../core/view.js";
import { pointParameters } from "./hover.js";
import { boundedScroll, scrolled, scrollRows, stretchRows } from "./scene.js";

const LINE_PIXELS = 33;
const WHEEL_RATE = 0.003;
/** A touchpad's pinch comes as a wheel with Ctrl, in small steps. */
const PINCH_RATE = 0.012;
const plot = byId("plot");

/** @type {Map<number, {x: number, time: number}>} The pointers that are down, and the times under them. */
const grips = new Map();
/** Until the last finger is lifted. */
let isPinch = false;
/** @type {Promise<unknown>} */
let picking = Promise.resolve();

/** @param {WheelEvent} event */
function turnWheel(event) {
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
  const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
  const { x, y } = pointOf(event, plot);

  event.preventDefault();
  if (event.altKey || (x < 0 && event.ctrlKey)) stretchRows(dy < 0 ? 1.25 : 0.8, y);
  else if (event.shiftKey || x < 0) scrollRows(dy || dx);
  else if (Math.abs(dx) > Math.abs(dy)) view.slide(panned(dx / plot.clientWidth));
  else view.slide(zoomed(Math.exp(clamp(dy * (event.ctrlKey ? PINCH_RATE : WHEEL_RATE), -0.7, 0.7)), timeAt(x)));
}

/** @param {PointerEvent} press */
function select(press) {
  const start = timeAt(pointOf(press, plot).x);
  followPress(
    press,
    (event) => view.slide(selecting(start, timeAt(clamp(pointOf(event, plot).x, 0, plot.clientWidth)))),
    (dragged) => {
      if (dragged) view.settle();
      else view.set({ first: null, last: null });
    },
  );
}

/** The window that keeps each time under its pointer. */
function gripped() {
  const [one, other] = grips.values();
  const { from, to } = inView();
  const pinched = other && (other.time - one.time) / (other.x - one.x);
  const perPixel = pinched > 0 && Number.isFinite(pinched) ? pinched : (to - from) / plot.clientWidth;
  const start = one.time - one.x * perPixel;
  return showing(start, start + plot.clientWidth * perPixel);
}

/** @param {PointerEvent} press */
function pick(press) {
  picking = attempt(pick, async () => {
    /** @type {Point} */
    const point = await json("point", pointParameters(press));
    view.set({ pick: point.id });
  });
}

/** @param {PointerEvent} press */
function grip(press) {
  const { x } = pointOf(press, plot);
  const own = { x, time: timeAt(x) };
  const scroll = scrolled();

  isPinch = grips.size > 0;
  grips.set(press.pointerId, own);
  followPress(
    press,
    (event) => {
      own.x = pointOf(event, plot).x;
      plot.classList.add("dragging");
      view.slide({
        ...gripped(),
        ...(!isPinch && { scroll: boundedScroll(scroll + press.clientY - event.clientY) || null }),
      });
    },
    (dragged) => {
      grips.delete(press.pointerId);
      plot.classList.remove("dragging");
      if (dragged) view.settle();
      else if (!isPinch) pick(press);
    },
  );
}

export function startGestures() {
  for (const id of ["plot", "ruler", "gutter"]) byId(id).addEventListener("wheel", turnWheel, { passive: false });
  byId("ruler").onpointerdown = select;
  plot.onpointerdown = (press) => {
    if (press.button !== 0) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    (press.shiftKey ? select : grip)(press);
  };
  plot.ondblclick = async () => {
    await picking;
    if (view.text("pick")) zoomToPick();
  };
}
