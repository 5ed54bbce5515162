// All about the picked record.

import { byId, element, fill } from "../core/dom.js";
import { reveal, zoomToPick } from "../core/navigation.js";
import { attempt, follower, json } from "../core/server.js";
import * as view from "../core/view.js";

/** @param {Item["fields"][number]} field */
function makeField({ name, value, link }) {
  return [
    element("dt", {}, name),
    element(
      "dd",
      {},
      link
        ? element("button", { className: "plain", onclick: () => attempt(reveal, () => reveal(link)) }, value)
        : value,
    ),
  ];
}

export function startDetails() {
  const details = byId("details");

  view.watch(
    follower(
      () => view.text("pick"),
      async (pick) => {
        details.hidden ||= !pick;
        if (!pick) return;
        /** @type {Item} */
        const item = await json("item", { pick });
        fill(details, [
          element(
            "header",
            {},
            element("h2", {}, item.title),
            element("button", { onclick: zoomToPick }, "Zoom"),
            element("button", { ariaLabel: "Close", onclick: () => view.set({ pick: null }) }, "×"),
          ),
          element("dl", {}, ...item.fields.flatMap(makeField)),
        ]);
        details.hidden = false;
      },
    ),
  );
}
