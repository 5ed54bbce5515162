// Shows one panel at a time, for the selected range.

import { isDark } from "../core/colours.js";
import { byId, clamp, followPress, refill } from "../core/dom.js";
import { duration, moment } from "../core/format.js";
import { selection, selectView, zoomToSelection } from "../core/navigation.js";
import { follower } from "../core/server.js";
import { hideTooltip } from "../core/tooltip.js";
import { trace } from "../core/trace.js";
import * as view from "../core/view.js";
import { newest } from "../timeline/scene.js";
import { histograms } from "./histograms.js";
import { matrix } from "./matrix.js";
import { profile } from "./profile.js";
import { split } from "./split.js";

/** @type {Record<string, import("./parts.js").Panel<any>>} */
const PANELS = { profile, matrix, histograms, split };
const NARROWEST = 300;
const tabs = [...byId("tabs").querySelectorAll("button")];
/** @type {{name: string, wish: string, answer: unknown} | undefined} */
let latest;
let drawnKey = "";

function chosen() {
  return Object.hasOwn(PANELS, view.text("panel")) ? view.text("panel") : "profile";
}

function describeScope() {
  const range = selection();
  const rows = view.text("filter") ? ", filtered rows" : "";
  if (!range) return `The whole run, ${duration(trace.duration)}${rows}.\nDrag on the ruler for a part.`;
  const length = range.to - range.from;
  return `${moment(trace.origin, range.from, length)} to ${moment(trace.origin, range.to, length)}\n${duration(length)} selected${rows}`;
}

function draw() {
  for (const tab of tabs) tab.ariaSelected = String(tab.dataset.panel === chosen());
  byId("scope-text").textContent = describeScope();
  byId("scope-zoom").hidden = byId("scope-clear").hidden = !selection();
  byId("scope-view").hidden = Boolean(selection());
  if (!latest) return;

  const panel = PANELS[latest.name];
  const key = JSON.stringify([latest.name, latest.wish, isDark(), view.some("colour", ...panel.looks)]);

  // Figures of another range must not pass for those of this one.
  byId("panel").classList.toggle("stale", latest.name !== chosen() || latest.wish !== JSON.stringify(panel.wanted()));
  if (key === drawnKey) return;
  drawnKey = key;
  hideTooltip();
  refill(byId("panel"), panel.draw(latest.answer));
}

export function startSide() {
  for (const tab of tabs) tab.onclick = () => view.set({ panel: tab.dataset.panel });
  byId("scope-view").onclick = selectView;
  byId("scope-zoom").onclick = zoomToSelection;
  byId("scope-clear").onclick = () => view.set({ first: null, last: null });
  byId("splitter").onpointerdown = (press) => {
    press.preventDefault();
    followPress(press, (event) => {
      byId("side").style.width = `${clamp(innerWidth - event.clientX, NARROWEST, innerWidth - NARROWEST)}px`;
    });
  };
  view.watch(draw);
  // The timeline's first picture goes first.
  view.watch(
    follower(
      () => newest() && !view.text("noside") && { name: chosen(), wish: PANELS[chosen()].wanted() },
      async (wanted) => {
        if (!wanted) return;
        latest = {
          name: wanted.name,
          wish: JSON.stringify(wanted.wish),
          answer: await PANELS[wanted.name].fetch(wanted.wish),
        };
        draw();
      },
    ),
  );
}
