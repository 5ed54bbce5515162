import { leadTo } from "../controls/search.js";
import { colourOf } from "../core/colours.js";
import { element, swatch } from "../core/dom.js";
import { count, counted, duration, share } from "../core/format.js";
import { json } from "../core/server.js";
import { withTooltip } from "../core/tooltip.js";
import { trace } from "../core/trace.js";
import * as view from "../core/view.js";
import { activeRow, choice, csvButton, emptyNote, note, options, scope } from "./parts.js";

const DEFAULT_SORT = "self";

/** @type {Record<string, {heading: string, title: string, width: string, key: (row: ProfileRow) => number | string}>} */
const COLUMNS = {
  name: { heading: "Name", title: "", width: "", key: (row) => `${row.name} ${row.site}` },
  calls: {
    heading: "Calls",
    title: "Calls that touch the range",
    width: `${Math.max(count(trace.calls).length + 2, 7)}ch`,
    key: (row) => row.calls,
  },
  total: {
    heading: "Total",
    title: "Time within the range, with the calls inside",
    width: "58px",
    key: (row) => row.inclusive_ns,
  },
  self: {
    heading: trace.nested ? "Self" : "Time",
    title: "Time within the range, without the calls inside",
    width: "58px",
    key: (row) => row.exclusive_ns,
  },
  share: {
    heading: "Share",
    title: "Self time, as a share of the threads' time",
    width: "52px",
    key: (row) => row.exclusive_ns,
  },
  spread: {
    heading: "Spread",
    title: "Self time of one rank: least, mean and most",
    width: "14%",
    key: (row) => row.most_ns - row.least_ns,
  },
};

// Without nesting, the total time is the self time.
if (!trace.nested) delete COLUMNS.total;

function wanted() {
  return { ...scope(), ...view.some("by") };
}

/** A leading minus turns the column's usual order round. */
function sorting() {
  const name = view.text("sort").replace("-", "");
  const column = Object.hasOwn(COLUMNS, name) ? name : DEFAULT_SORT;
  const reversed = view.text("sort").startsWith("-");
  return { column, reversed, ascending: reversed !== (column === "name") };
}

/** @param {ProfileRow[]} rows */
function sorted(rows) {
  const { column, ascending } = sorting();
  const { key } = COLUMNS[column];
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...rows].sort(
    (a, b) =>
      (ascending ? 1 : -1) * (column === "name" ? compare(`${key(a)}`, `${key(b)}`) : Number(key(a)) - Number(key(b))),
  );
}

function makeHeadings() {
  const { column, reversed, ascending } = sorting();
  return element(
    "tr",
    {},
    ...Object.entries(COLUMNS).map(([name, { heading, title, width }]) =>
      element(
        "th",
        { style: { width }, ariaSort: name === column ? (ascending ? "ascending" : "descending") : null },
        element(
          "button",
          {
            className: "plain",
            title,
            onclick: () => view.set({ sort: name === column && !reversed ? `-${name}` : name }),
          },
          heading,
        ),
      ),
    ),
  );
}

/**
 * @param {ProfileRow} row
 * @param {number} scale the time at the right end
 */
function makeSpread(row, scale) {
  const at = (/** @type {number} */ ns) => `${(100 * ns) / scale}%`;
  return element(
    "div",
    { className: "spread" },
    element("div", { className: "extent", style: { left: at(row.least_ns), width: at(row.most_ns - row.least_ns) } }),
    element("div", { className: "mean", style: { left: at(row.mean_ns) } }),
  );
}

/**
 * @param {ProfileRow} row
 * @param {number} scale
 */
function makeRow(row, scale) {
  const bySite = view.text("by") === "site";
  const where = row.site ? `${row.function ? `${row.function}, ` : ""}${row.site.replace(/.*\//, "")}` : "no call site";
  const act = () =>
    leadTo(bySite ? `${row.name} from ${where}` : row.name, {
      region: row.region,
      name: row.name,
      site: bySite ? row.site_id : null,
    });

  return withTooltip(
    activeRow(
      act,
      element(
        "td",
        {},
        element("div", { className: "name" }, swatch(colourOf(row.state, row.colour)), element("span", {}, row.name)),
        bySite && element("div", { className: "site" }, where),
      ),
      ...[
        count(row.calls),
        ...(trace.nested ? [duration(row.inclusive_ns)] : []),
        duration(row.exclusive_ns),
        share(row.exclusive_ns, row.life_ns),
      ].map((text) => element("td", {}, text)),
      element("td", {}, makeSpread(row, scale)),
    ),
    () => [
      element("b", {}, row.name),
      ...[
        row.site,
        row.function,
        counted(row.calls, "call"),
        `Least: ${duration(row.least_ns)} on ${row.least_on}`,
        `Mean: ${duration(row.mean_ns)}`,
        `Most: ${duration(row.most_ns)} on ${row.most_on}`,
      ].map((text) => element("div", {}, text)),
    ],
  );
}

/** @type {import("./parts.js").Panel<ProfileRow[]>} */
export const profile = {
  wanted,
  fetch: (wish) => json("profile", wish),
  looks: ["sort"],
  draw(rows) {
    const scale = Math.max(1, ...rows.map((row) => row.most_ns));
    return [
      options(choice("by", { "": "By region", site: "By call site" }), csvButton("profile", wanted())),
      rows.length === 0
        ? emptyNote("No call or region ran")
        : element(
            "table",
            { className: "profile" },
            element("thead", {}, makeHeadings()),
            element("tbody", {}, ...sorted(rows).map((row) => makeRow(row, scale))),
          ),
      rows[0]?.rows > rows.length && note(`These have the most self time, of ${count(rows[0].rows)}. The CSV has all.`),
    ];
  },
};
