// The keys, and the help that lists them.

import { switchTheme } from "../core/colours.js";
import { byId, element, fill, inputById } from "../core/dom.js";
import { panned, selectView, timeAt, zoomed, zoomToSelection } from "../core/navigation.js";
import * as view from "../core/view.js";
import { pointerX } from "../timeline/hover.js";
import { scrollRows, stretchRows } from "../timeline/scene.js";
import { endSearch, isSearching, visit } from "./search.js";
import { showAll, switchFlame, switchPanels } from "./toolbar.js";

const help = /** @type {HTMLDialogElement} */ (byId("help"));

/** @param {number} factor */
function zoom(factor) {
  const x = pointerX();
  view.slide(zoomed(factor, x === undefined ? undefined : timeAt(x)));
}

function letGo() {
  if (view.text("pick")) view.set({ pick: null });
  else if (isSearching()) endSearch();
  else view.set({ first: null, last: null });
}

/** @type {[string, string, Record<string, (event: KeyboardEvent) => unknown>][]} */
const KEYS = [
  ["W, S", "Zoom in and out at the pointer", { w: () => zoom(0.8), s: () => zoom(1.25) }],
  [
    "A, D, ←, →",
    "Pan",
    {
      a: () => view.slide(panned(-0.1)),
      d: () => view.slide(panned(0.1)),
      arrowleft: () => view.slide(panned(-0.1)),
      arrowright: () => view.slide(panned(0.1)),
    },
  ],
  ["↑, ↓", "Scroll the rows", { arrowup: () => scrollRows(-60), arrowdown: () => scrollRows(60) }],
  [
    "+, -",
    "Taller and lower rows",
    { "+": () => stretchRows(1.5), "=": () => stretchRows(1.5), "-": () => stretchRows(1 / 1.5) },
  ],
  ["0", "Show the whole run", { 0: showAll }],
  ["F", "Zoom to the selection, or to what is picked", { f: zoomToSelection }],
  ["M", "Select the time in view", { m: selectView }],
  ["[, ]", "Back and forward", { "[": () => view.travel(-1), "]": () => view.travel(1) }],
  ["G", "Go to a time", { g: () => inputById("go-to").select() }],
  ["/", "Search", { "/": () => inputById("find").select() }],
  [
    "N, Shift+N, L",
    "The next, previous and longest match",
    {
      n: (event) => visit(event.shiftKey ? "previous" : "next"),
      l: () => visit("longest"),
    },
  ],
  ["R", "Filter the rows", { r: () => inputById("filter").select() }],
  ["V", "Flame or flat", { v: switchFlame }],
  ["P", "Show or hide the panels", { p: switchPanels }],
  ["T", "Light or dark", { t: switchTheme }],
  ["Esc", "Let go of the pick, then the search, then the selection", { escape: letGo }],
  ["?", "This help", { "?": () => help.showModal() }],
];

/** @param {KeyboardEvent} event */
function press(event) {
  const { target } = event;
  const act = KEYS.map(([, , acts]) => acts[event.key.toLowerCase()]).find(Boolean);
  // Some keyboards need AltGr, which counts as Ctrl and Alt, for brackets.
  const isBrowsers = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");

  if (target instanceof HTMLInputElement && ["text", "search"].includes(target.type)) {
    if (event.key === "Escape") target.blur();
  } else if (
    act &&
    !isBrowsers &&
    !help.open &&
    !(target instanceof HTMLSelectElement && event.key.startsWith("Arrow"))
  ) {
    event.preventDefault();
    act(event);
  }
}

export function startKeys() {
  fill(
    byId("help-keys"),
    KEYS.flatMap(([keys, purpose]) => [element("dt", {}, keys), element("dd", {}, purpose)]),
  );
  byId("help-open").onclick = () => help.showModal();
  addEventListener("keydown", press);
}
