// Counts and visits the records that match a name, or that a panel points to.

import { byId, inputById } from "../core/dom.js";
import { counted } from "../core/format.js";
import { inView, reveal, selection } from "../core/navigation.js";
import { attempt, follower, json } from "../core/server.js";
import * as view from "../core/view.js";

const TERMS = ["find", "region", "site", "bucket", "block", "messages", "sender", "receiver"];
const NO_TERMS = Object.fromEntries([...TERMS, "name", "sought"].map((name) => [name, null]));
const box = inputById("find");
/** Steps go one after the other, each from the last one's result. */
let steps = Promise.resolve();

export function isSearching() {
  return TERMS.some(view.text);
}

function query() {
  return view.some(...TERMS, "first", "last", "filter");
}

/**
 * @param {"next" | "previous" | "longest"} action
 * @param {boolean} [afresh] from the start of the range, and not from what is picked or in view
 */
export function visit(action, afresh = false) {
  steps = steps.then(() =>
    attempt(visit, async () => {
      const start = afresh ? {} : { ...view.some("pick"), at: action === "next" ? inView().from : inView().to };
      const pick = isSearching() && (await json("search", { ...query(), ...start, action }));
      if (pick) await reveal(pick);
    }),
  );
}

/**
 * Searches for what a panel's row, cell or bar stands for, and goes to the first of it.
 * @param {string} sought in words
 * @param {view.Changes} terms
 */
export function leadTo(sought, terms) {
  view.set({ ...NO_TERMS, ...terms, sought });
  visit("next", true);
}

export function endSearch() {
  view.set(NO_TERMS);
}

/** @param {number} matches */
function describe(matches) {
  const number = view.text("messages") ? counted(matches, "message") : counted(matches, "match", "matches");
  return `${number}${selection() ? " in the selection" : ""}${view.text("sought") && `: ${view.text("sought")}`}`;
}

export function startSearch() {
  const actions = /** @type {const} */ (["previous", "next", "longest"]);

  box.oninput = () => view.slide({ ...NO_TERMS, find: box.value });
  box.onkeydown = (event) => {
    if (event.key === "Enter") visit(event.shiftKey ? "previous" : "next");
  };
  for (const action of actions) byId(action).onclick = () => visit(action);
  byId("found-clear").onclick = endSearch;
  view.watch(() => {
    if (box.value !== view.text("find")) box.value = view.text("find");
  });
  view.watch(
    follower(
      () => isSearching() && { ...query(), ...view.some("sought") },
      async (wish) => {
        byId("found-text").textContent = "";
        const matches = wish ? await json("search", wish) : 0;
        byId("found-text").textContent = byId("found-text").title = wish ? describe(matches) : "";
        for (const action of actions) inputById(action).disabled = matches === 0;
      },
    ),
  );
}
