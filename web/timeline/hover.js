// Says what lies under the pointer.

import { byId, element, pointOf, swatch } from "../core/dom.js";
import { count, css, share } from "../core/format.js";
import { follower, json } from "../core/server.js";
import { hideTooltip, showTooltip } from "../core/tooltip.js";
import * as view from "../core/view.js";
import { sceneParameters } from "./scene.js";

const FIELDS = ["Duration", "Unfinished after", "Folded calls", "On", "Time", "Source", "From", "To", "Size", "Tag"];
const plot = byId("plot");
/** @type {MouseEvent | null} */
let pointer = null;

/** @param {MouseEvent} event */
export function pointParameters(event) {
  const { x, y } = pointOf(event, plot);
  return { ...sceneParameters(), x: Math.max(x, 0), y: Math.max(y, 0) };
}

/** In the plot; undefined if it is elsewhere. */
export function pointerX() {
  return pointer ? pointOf(pointer, plot).x : undefined;
}

/**
 * @param {string} name
 * @param {string} value
 */
function line(name, value) {
  return element("div", {}, element("span", { className: "faint" }, `${name} `), value);
}

/** @param {Point} point */
function describe({ title, fields = [], row, lanes = 1, mix = [], least, greatest }) {
  if (least !== undefined) {
    const value = least === greatest ? (least ?? "no value yet") : `${least} to ${greatest}`;
    return [element("b", {}, row), element("div", {}, value)];
  }
  const mixed = mix.length > 1 || lanes > 1;
  return [
    element("b", {}, title ?? (mixed ? row : (mix[0]?.name ?? row))),
    !title && !mixed && mix.length > 0 && line("On", row ?? ""),
    ...fields.filter(({ name }) => FIELDS.includes(name)).map(({ name, value }) => line(name, value)),
    mixed &&
      mix.length > 0 &&
      element(
        "div",
        { className: "mix" },
        element(
          "div",
          { className: "faint" },
          lanes > 1 ? `This pixel, over ${count(lanes)} rows: ${row}` : "This pixel",
        ),
        ...mix.map((state) =>
          element("div", {}, swatch(css(state.colour)), `${share(state.per_million, 1e6)} ${state.name}`),
        ),
      ),
  ];
}

export function startHover() {
  const follow = follower(
    () => pointer && !pointer.buttons && pointParameters(pointer),
    async (wish) => {
      /** @type {Point} */
      const point = wish ? await json("point", wish) : {};
      if (pointer && !pointer.buttons && (point.row || point.title)) showTooltip(pointer, describe(point));
      else hideTooltip();
    },
  );

  plot.addEventListener("pointermove", (event) => {
    pointer = event;
    follow();
  });
  plot.addEventListener("pointerleave", () => {
    pointer = null;
    hideTooltip();
    follow();
  });
  // What it said no longer lies there. It is not asked anew, to leave the server to the picture.
  view.watch(() => {
    if (pointer) hideTooltip();
  });
}
