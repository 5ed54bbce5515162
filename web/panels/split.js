// How each rank spent its time.

import { leadTo } from "../controls/search.js";
import { colourOf } from "../core/colours.js";
import { byId, clamp, element } from "../core/dom.js";
import { duration, share } from "../core/format.js";
import { json } from "../core/server.js";
import { withTooltip } from "../core/tooltip.js";
import { trace } from "../core/trace.js";
import { csvButton, emptyNote, options, scope } from "./parts.js";

const OPTIONS_HEIGHT = 50;
const LABEL_HEIGHT = 14;

/**
 * @param {Part} part
 * @param {number} whole
 */
function makePart(part, whole) {
  const { label } = trace.blocks[part.rank];
  const { region, name, state, colour } = part;

  return withTooltip(
    element("div", {
      className: "part",
      ariaLabel: `${name} on ${label}`,
      style: {
        width: `${(100 * part.exclusive_ns) / whole}%`,
        background: state === null ? "var(--faint)" : colourOf(state, colour ?? 0),
      },
      onclick: () =>
        region === null
          ? leadTo(`all calls on ${label}`, { block: part.rank })
          : leadTo(`${name} on ${label}`, { block: part.rank, region, name }),
    }),
    () => [
      element("b", {}, name),
      element("div", {}, `${duration(part.exclusive_ns)}, ${share(part.exclusive_ns, whole)} of ${label}`),
    ],
  );
}

/** @param {Part[]} parts */
function makeBars(parts) {
  /** @type {Map<number, Part[]>} */
  const ranks = new Map(parts.map((part) => [part.rank, []]));
  for (const part of parts) ranks.get(part.rank)?.push(part);

  const height = clamp(Math.floor((byId("panel").clientHeight - OPTIONS_HEIGHT) / ranks.size), 2, 22);
  const step = height >= LABEL_HEIGHT ? 1 : 2 ** Math.ceil(Math.log2((1.5 * LABEL_HEIGHT) / height));

  const longest = Math.max(...[...ranks.keys()].map((rank) => trace.blocks[rank].label.length));

  return element(
    "div",
    { className: step === 1 ? "split roomy" : "split" },
    ...[...ranks].map(([rank, own], i) => {
      const whole = own.reduce((sum, part) => sum + part.exclusive_ns, 0);
      // One order in every bar, so that they compare.
      own.sort((a, b) => (a.state ?? trace.outside - 0.5) - (b.state ?? trace.outside - 0.5));
      return element(
        "div",
        { className: "rank", style: { height: `${step === 1 ? height - 2 : height}px` } },
        element(
          "div",
          { className: "label", style: { width: `min(${longest + 2}ch, 40%)` } },
          i % step === 0 && element("span", { title: trace.blocks[rank].label }, trace.blocks[rank].label),
        ),
        element("div", { className: "parts" }, ...own.map((part) => makePart(part, whole))),
      );
    }),
  );
}

/** @type {import("./parts.js").Panel<Part[]>} */
export const split = {
  wanted: scope,
  fetch: (wish) => json("split", wish),
  looks: [],
  draw: (parts) => [
    options(element("h2", {}, "Share of each rank's time"), csvButton("split", scope())),
    parts.length === 0 ? emptyNote("Nothing ran") : makeBars(parts),
  ],
};
