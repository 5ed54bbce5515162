// The strip that shows the whole run, and where the view lies in it.

import { byId, canvasIn, contextOf, followPress, pointOf } from "../core/dom.js";
import { inView, selection, showing } from "../core/navigation.js";
import { follower } from "../core/server.js";
import { trace } from "../core/trace.js";
import * as view from "../core/view.js";
import { fetchPicture } from "./picture.js";
import { newest, paletteParameters } from "./scene.js";

const HEIGHT = 40;
const strip = byId("overview");
const frame = byId("overview-window");

/**
 * @param {HTMLElement} box
 * @param {import("../core/navigation.js").Range | null} range
 */
function place(box, range) {
  box.hidden = !range;
  if (!range) return;
  box.style.left = `min(${(100 * range.from) / trace.end}%, 100% - 3px)`;
  box.style.width = `${(100 * (range.to - range.from)) / trace.end}%`;
}

/** @param {PointerEvent} press */
function follow(press) {
  const timeOf = (/** @type {PointerEvent} */ event) => (pointOf(event, strip).x / strip.clientWidth) * trace.end;
  const { from, to } = inView();
  const start = timeOf(press);
  const moves = press.target === frame && frame.classList.contains("movable");

  followPress(
    press,
    (event) => {
      const time = timeOf(event);
      view.slide(
        moves
          ? showing(from + time - start, to + time - start)
          : showing(Math.max(Math.min(start, time), 0), Math.min(Math.max(start, time), trace.end)),
      );
    },
    (dragged) => {
      if (!dragged) view.set(showing(start - (to - from) / 2, start + (to - from) / 2));
    },
  );
}

export function startOverview() {
  strip.onpointerdown = follow;
  view.watch(() => {
    place(frame, inView());
    place(byId("overview-range"), selection());
    frame.classList.toggle("movable", inView().to - inView().from < trace.end);
  });
  // The timeline's own first picture goes first.
  view.watch(
    follower(
      () =>
        newest() && {
          width: Math.max(strip.clientWidth, 1),
          height: HEIGHT,
          ...paletteParameters(),
          ...view.some("filter"),
        },
      async (wish) => {
        if (!wish) return;
        const { image } = await fetchPicture("overview", wish);
        contextOf(Object.assign(canvasIn(strip), { width: image.width, height: image.height })).drawImage(image, 0, 0);
      },
    ),
  );
}
