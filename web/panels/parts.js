// What the panels are made of.

import { element } from "../core/dom.js";
import { selection } from "../core/navigation.js";
import { download } from "../core/server.js";
import { stem } from "../core/trace.js";
import * as view from "../core/view.js";

/**
 * A panel fetches what `wanted` describes, and draws that again for any change of `looks`.
 * @template Answer
 * @typedef {object} Panel
 * @property {() => view.Changes} wanted
 * @property {(wish: view.Changes) => Promise<Answer>} fetch
 * @property {string[]} looks
 * @property {(answer: Answer) => import("../core/dom.js").Child[]} draw
 */

export function scope() {
  const range = selection();
  return { first: range?.from, last: range?.to, ...view.some("filter") };
}

/** @param {import("../core/dom.js").Child[]} children */
export function options(...children) {
  return element("div", { className: "options" }, ...children);
}

/**
 * @param {string} name in the view
 * @param {Record<string, string>} choices by value, of which the default is empty
 */
export function choice(name, choices) {
  const select = element(
    "select",
    { name, onchange: () => view.set({ [name]: select.value }) },
    ...Object.entries(choices).map(([value, label]) =>
      element("option", { value, selected: value === view.text(name) }, label),
    ),
  );
  return select;
}

/**
 * @param {string} path
 * @param {view.Changes} parameters
 */
export function csvButton(path, parameters) {
  return element(
    "button",
    {
      className: "csv",
      title: "Save this table, in full",
      style: { marginLeft: "auto" },
      onclick: () => download(`${stem}-${path}.csv`, path, { ...parameters, format: "csv" }),
    },
    "CSV",
  );
}

/** @param {string} text */
export function note(text) {
  return element("p", { className: "note" }, text);
}

/** @param {string} what as in "No call ran" */
export function emptyNote(what) {
  return note(
    `${what} ${selection() ? "in the selected range" : "in this trace"}${view.text("filter") ? " on the filtered rows" : ""}.`,
  );
}

/**
 * A table's row that acts as a button.
 * @param {() => void} act
 * @param {import("../core/dom.js").Child[]} cells
 */
export function activeRow(act, ...cells) {
  return element(
    "tr",
    {
      tabIndex: 0,
      onclick: act,
      onkeydown: (event) => (event.key === "Enter" ? act() : undefined),
    },
    ...cells,
  );
}
