import { leadTo } from "../controls/search.js";
import { element } from "../core/dom.js";
import { count, duration, size } from "../core/format.js";
import { json } from "../core/server.js";
import * as view from "../core/view.js";
import { csvButton, emptyNote, options, scope } from "./parts.js";

/** Durations are those of the names that are searched for. */
function wanted() {
  return { ...scope(), ...view.some("find", "region") };
}

function subject() {
  if (view.text("find")) return `“${view.text("find")}”`;
  return view.text("region") ? view.text("name") : "all calls";
}

/**
 * A bar for each power of two, from the least to the greatest that occurs.
 * @param {Bin[]} bins
 * @param {(value: number) => string} spell
 * @param {(bucket: number, label: string) => void} lead
 */
function makeBars(bins, spell, lead) {
  const counts = new Map(bins.map((bin) => [bin.bucket, bin.count]));
  const most = Math.max(...counts.values());
  const first = bins[0].bucket;

  return element(
    "div",
    {},
    ...Array.from({ length: bins[bins.length - 1].bucket - first + 1 }, (_, i) => {
      const bucket = first + i;
      const number = counts.get(bucket) ?? 0;
      const label = bucket < 2 ? spell(bucket) : `${spell(2 ** (bucket - 1))} – ${spell(2 ** bucket - 1)}`;
      return element(
        "button",
        { className: "plain bin", disabled: number === 0, onclick: () => lead(bucket, label) },
        element("span", {}, label),
        element("span", { className: "bar", style: { width: number ? `max(2px, ${(100 * number) / most}%)` : "0" } }),
        element("span", {}, count(number)),
      );
    }),
  );
}

/** @type {import("./parts.js").Panel<Bin[][]>} */
export const histograms = {
  wanted,
  fetch: (wish) => Promise.all([json("durations", wish), json("sizes", wish)]),
  looks: [],
  draw: ([durations, sizes]) => [
    element(
      "section",
      { id: "durations" },
      options(element("h2", {}, `Durations of ${subject()}`), csvButton("durations", wanted())),
      durations.length === 0
        ? emptyNote("No such call ran")
        : makeBars(durations, duration, (bucket, label) =>
            leadTo(`${subject()}, ${label}`, { ...view.some("find", "region", "name"), bucket }),
          ),
    ),
    element(
      "section",
      { id: "sizes" },
      options(element("h2", {}, "Sizes of messages"), csvButton("sizes", scope())),
      sizes.length === 0
        ? emptyNote("No message was sent")
        : makeBars(sizes, size, (bucket, label) => leadTo(label, { messages: true, bucket })),
    ),
  ],
};
