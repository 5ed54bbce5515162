// All that the user has chosen. It is kept in the URL, under the names that the server takes.

/** @typedef {Record<string, string | number | boolean | number[] | null | undefined>} Changes */

const SETTLE_MS = 250;
/** Back and forward go through the changes of these. */
const STEPS = ["from", "to", "first", "last", "pick"];

let values = new URLSearchParams(location.hash.slice(1));
/** @type {(() => void)[]} */
const listeners = [];
let settling = 0;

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

/** Has every part of the page look at the view again. */
export function refresh() {
  for (const listener of listeners) listener();
}

/** @param {() => void} listener called now, and after each change */
export function watch(listener) {
  listeners.push(listener);
  listener();
}

/** Writes the view into the URL. */
export function settle() {
  const before = new URLSearchParams(location.hash.slice(1));
  const isStep = STEPS.some((name) => before.get(name) !== values.get(name));
  clearTimeout(settling);
  history[isStep ? "pushState" : "replaceState"](null, "", `#${String(values).replaceAll("%2C", ",")}`);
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

/** @param {number} steps */
export function travel(steps) {
  settle();
  history.go(steps);
}

addEventListener("popstate", () => {
  clearTimeout(settling);
  values = new URLSearchParams(location.hash.slice(1));
  refresh();
});
