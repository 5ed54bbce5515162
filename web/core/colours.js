// Light and dark, and the colours that the user has given to states.

import { css } from "./format.js";
import { trace } from "./trace.js";
import * as view from "./view.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const listed = new Map(trace.states.map((state) => [state.id, state]));

export function isDark() {
  return view.text("theme") ? view.text("theme") === "dark" : systemIsDark.matches;
}

export function switchTheme() {
  view.set({ theme: isDark() ? "light" : "dark" });
}

/** By state. */
export function chosenColours() {
  const pairs = view.list("colour");
  return new Map(pairs.flatMap((state, i) => (i % 2 === 0 && i + 1 < pairs.length ? [[state, pairs[i + 1]]] : [])));
}

/**
 * @param {number} state
 * @param {number} own its colour in the trace
 */
export function colourOf(state, own) {
  return css(chosenColours().get(state) ?? (isDark() ? listed.get(state)?.dark_colour : own) ?? own);
}

/** @param {string} name of a variable of the style sheet */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

systemIsDark.onchange = view.refresh;
view.watch(() => {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
});
