// Lists the states by kind, to hide and recolour them.

import { chosenColours, colourOf, isDark } from "../core/colours.js";
import { byId, element, refill, swatch } from "../core/dom.js";
import { count, duration } from "../core/format.js";
import { trace } from "../core/trace.js";
import * as view from "../core/view.js";

/** The costliest of each kind; the others come on request. */
const FIRST_SHOWN = 12;

/** @type {Set<string>} */
const opened = new Set();
let shownKey = "";

function key() {
  return JSON.stringify([view.text("hide"), view.text("colour"), isDark(), [...opened]]);
}

/** @param {State[]} states */
function switchAll(states) {
  const hidden = new Set(view.list("hide"));
  const hides = states.some((state) => !hidden.has(state.id));
  for (const state of states) hidden[hides ? "add" : "delete"](state.id);
  view.set({ hide: [...hidden] });
}

/**
 * @param {State} state
 * @param {Set<number>} hidden
 */
function makeEntry(state, hidden) {
  const colour = colourOf(state.id, state.colour);
  if (!state.family) return element("span", { className: "state faint" }, swatch(colour), state.name);

  const picker = element("input", {
    type: "color",
    value: colour,
    ariaLabel: `Colour of ${state.name}`,
    onchange: () =>
      view.set({ colour: [...chosenColours().set(state.id, parseInt(picker.value.slice(1), 16))].flat() }),
  });
  return element(
    "span",
    { className: "state" },
    picker,
    element(
      "button",
      {
        className: "plain",
        title: `${state.name}: ${duration(state.run_ns)} in all. Click to hide or show.`,
        ariaPressed: String(!hidden.has(state.id)),
        onclick: () => switchAll([state]),
      },
      state.name,
    ),
  );
}

/**
 * @param {string} family
 * @param {Set<number>} hidden
 */
function makeFamily(family, hidden) {
  const states = trace.states.filter((state) => state.family === family);
  const shown = opened.has(family) || states.length <= FIRST_SHOWN + 2 ? states : states.slice(0, FIRST_SHOWN);
  const open = () => {
    opened.add(family);
    draw();
  };
  const [first, ...others] = shown.map((state) => makeEntry(state, hidden));

  // So that no line ends with a heading.
  first.prepend(
    element(
      "button",
      { className: "plain family", title: "Hide or show all of these", onclick: () => switchAll(states) },
      family,
    ),
  );
  return [
    first,
    ...others,
    shown.length < states.length &&
      element("button", { className: "plain reset", onclick: open }, `${count(states.length - shown.length)} more`),
  ];
}

function draw() {
  if (key() === shownKey) return;
  shownKey = key();

  const hidden = new Set(view.list("hide"));
  const families = new Set([...trace.states].sort((a, b) => a.id - b.id).flatMap((state) => state.family ?? []));
  const reset = element(
    "button",
    { className: "plain reset", onclick: () => view.set({ hide: null, colour: null }) },
    "Reset",
  );

  // It keeps its room, so that the plot does not move.
  reset.style.visibility = hidden.size > 0 || view.text("colour") ? "" : "hidden";
  refill(byId("legend"), [
    ...[...families].flatMap((family) => makeFamily(family, hidden)),
    trace.unlisted_states > 0 &&
      element("span", { className: "faint" }, `${count(trace.unlisted_states)} rarer states: search for them`),
    ...trace.states.filter((state) => !state.family).map((state) => makeEntry(state, hidden)),
    reset,
  ]);
}

export function startLegend() {
  view.watch(draw);
}
