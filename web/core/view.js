// All that the user has chosen. It is kept in the URL, under the names that the server takes.

/** @typedef {Record<string, string | number | boolean | number[] | null | undefined>} Changes */

const SETTLE_MS = 250;
/** Back and forward go through the changes of these. */
const STEPS = ["from", "to", "first", "last", "pick"];

let values = inAddress();
/** @type {(() => void)[]} */
const listeners = [];
let settling = 0;
/** The last of the page's own steps in the browser's history, each of which holds its number. */
let furthest = present();

/** @param {string} name */
export function text(name) {
  return values.get(name) ?? "";
}

/**
 * @param {string} name
 * @param {number} fallback
 */
export function number(name, fallback) {
  const value = Number(text(name) || NaN);
  return Number.isFinite(value) ? value : fallback;
}

/** @param {string} name */
export function list(name) {
  return text(name) ? text(name).split(",").map(Number) : [];
}

/**
 * @param {string[]} names
 * @returns {Changes}
 */
export function some(...names) {
  return Object.fromEntries(names.map((name) => [name, text(name)]));
}

/**
 * Empty values, false and null are left out.
 * @param {Changes} changes
 * @param {URLSearchParams} [base]
 */
export function encode(changes, base) {
  const result = new URLSearchParams(base);
  for (const [name, value] of Object.entries(changes)) {
    const spelled = value === true ? "1" : value === false ? "" : String(value ?? "");
    if (spelled) result.set(name, spelled);
    else result.delete(name);
  }
  return result;
}

/** All of the view in one text. */
export function whole() {
  return String(values);
}

/** Has every part of the page look at the view again. */
export function refresh() {
  for (const listener of listeners) listener();
}

/** @param {() => void} listener called now, and after each change */
export function watch(listener) {
  listeners.push(listener);
  listener();
}

function inAddress() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @returns {number} */
function present() {
  return history.state?.step ?? 0;
}

/** Whether the view is a step ahead of the URL. */
function hasStepped() {
  return STEPS.some((name) => inAddress().get(name) !== values.get(name));
}

/** Writes the view into the URL. */
export function settle() {
  const isStep = hasStepped();
  clearTimeout(settling);
  // Browsers ration the changes of their history.
  if (String(inAddress()) === whole()) return;
  const step = present() + Number(isStep);
  if (isStep) furthest = step;
  history[isStep ? "pushState" : "replaceState"]({ step }, "", `#${whole().replaceAll("%2C", ",")}`);
}

/**
 * A change within a gesture, all of which is one step of the history.
 * @param {Changes} changes
 */
export function slide(changes) {
  values = encode(changes, values);
  clearTimeout(settling);
  settling = setTimeout(settle, SETTLE_MS);
  refresh();
}

/** @param {Changes} changes */
export function set(changes) {
  settle();
  slide(changes);
  settle();
}

/**
 * Adds the number to a list, or takes it out.
 * @param {string} name
 * @param {number} item
 */
export function toggle(name, item) {
  const items = list(name);
  set({ [name]: items.includes(item) ? items.filter((other) => other !== item) : [...items, item] });
}

export function reset() {
  set(Object.fromEntries([...values.keys()].map((name) => [name, null])));
}

/**
 * Beyond its own steps the browser would leave the page.
 * @param {1 | -1} way
 */
export function canTravel(way) {
  return hasStepped() ? way < 0 : way < 0 ? present() > 0 : present() < furthest;
}

/** @param {1 | -1} way */
export function travel(way) {
  settle();
  if (canTravel(way)) history.go(way);
}

addEventListener("popstate", () => {
  clearTimeout(settling);
  values = inAddress();
  furthest = Math.max(furthest, present());
  refresh();
});
