import { leadTo } from "../controls/search.js";
import { isDark } from "../core/colours.js";
import { clamp, contextOf, element, pointOf } from "../core/dom.js";
import { count, counted, duration, size } from "../core/format.js";
import { json } from "../core/server.js";
import { withTooltip } from "../core/tooltip.js";
import { trace } from "../core/trace.js";
import * as view from "../core/view.js";
import { activeRow, choice, csvButton, emptyNote, options, scope } from "./parts.js";

/** From light to dark, so that it reads without hues. */
const RAMP = [
  [250, 214, 120],
  [235, 130, 70],
  [170, 55, 110],
  [55, 25, 110],
];
const DARK_RAMP = [
  [85, 60, 150],
  [185, 70, 120],
  [240, 140, 75],
  [252, 235, 160],
];
const MOST_LINEAR_RATIO = 100;
const TOP_PAIRS = 20;
const AXIS_LETTERS = 48;

/** @type {Record<string, {of: (flow: Flow) => number, spell: (value: number) => string}>} */
const MEASURES = {
  "": { of: (flow) => flow.messages, spell: count },
  bytes: { of: (flow) => flow.bytes, spell: size },
  time: { of: (flow) => flow.transfer_ns, spell: duration },
};

/** @param {number} level from 0 to 1 */
function shade(level) {
  const ramp = isDark() ? DARK_RAMP : RAMP;
  const at = clamp(level, 0, 1) * (ramp.length - 1);
  const low = Math.min(Math.floor(at), ramp.length - 2);
  return `rgb(${ramp[low].map((channel, i) => Math.round(channel + (ramp[low + 1][i] - channel) * (at - low)))})`;
}

/**
 * From 0, so that small differences look small; by ratio where the values lie far apart.
 * @param {number[]} values
 */
function makeScale(values) {
  const most = values.reduce((a, b) => Math.max(a, b));
  const least = values.reduce((a, b) => (b > 0 ? Math.min(a, b) : a), most);
  const byRatio = least > 0 && most / least > MOST_LINEAR_RATIO;
  const level = (/** @type {number} */ value) =>
    value <= 0 ? 0 : byRatio ? Math.log(value / least) / Math.log(most / least) : value / most;
  return { least: byRatio ? least : 0, most, byRatio, level };
}

/** @param {{sender: number, receiver: number}} pair */
function nameOf({ sender, receiver }) {
  return `${trace.blocks[sender].label} → ${trace.blocks[receiver].label}`;
}

/** @param {Flow} flow */
function lead(flow) {
  leadTo(nameOf(flow), { messages: true, sender: flow.sender, receiver: flow.receiver });
}

/**
 * @param {Flow[]} flows
 * @param {number[]} axis the blocks of ranks, in order
 * @param {(flow: Flow) => string} colourOf
 */
function makeGrid(flows, axis, colourOf) {
  const canvas = element("canvas", { width: axis.length, height: axis.length });
  const context = contextOf(canvas);
  const places = new Map(axis.map((block, i) => [block, i]));
  const cells = new Map(flows.map((flow) => [`${flow.sender} ${flow.receiver}`, flow]));

  for (const flow of flows) {
    context.fillStyle = colourOf(flow);
    context.fillRect(places.get(flow.receiver) ?? 0, places.get(flow.sender) ?? 0, 1, 1);
  }

  /** @param {MouseEvent} event */
  function flowAt(event) {
    const { x, y } = pointOf(event, canvas);
    const [receiver, sender] = [x / canvas.clientWidth, y / canvas.clientHeight].map(
      (at) => axis[clamp(Math.floor(at * axis.length), 0, axis.length - 1)],
    );
    return cells.get(`${sender} ${receiver}`) ?? { sender, receiver, messages: 0, bytes: 0, transfer_ns: 0 };
  }

  canvas.onclick = (event) => {
    if (flowAt(event).messages > 0) lead(flowAt(event));
  };
  return withTooltip(canvas, (event) => {
    const flow = flowAt(event);
    return [
      element("b", {}, nameOf(flow)),
      element(
        "div",
        {},
        counted(flow.messages, "message"),
        flow.messages > 0 && `, ${size(flow.bytes)}, ${duration(flow.transfer_ns)} under way`,
      ),
    ];
  });
}

/**
 * Names each cell if there is room, and else the two ends.
 * @param {string} name
 * @param {number[]} axis
 */
function makeAxis(name, axis) {
  const labels = axis.map((block) => trace.blocks[block].label);
  const brief = labels.map((label) => label.replace(/^rank /, ""));
  const fits = brief.every((label) => (label.length + 1) * axis.length <= AXIS_LETTERS);
  const ticks = fits ? brief : [labels[0], labels[labels.length - 1]];

  return element(
    "div",
    { className: `axis ${name.toLowerCase()}` },
    element("b", {}, name),
    element("div", { className: fits ? "ticks" : "ticks ends" }, ...ticks.map((text) => element("span", {}, text))),
  );
}

/**
 * @param {Flow[]} flows
 * @param {(typeof MEASURES)[string]} measure
 */
function makeChart(flows, { of, spell }) {
  const used = new Set(flows.flatMap((flow) => [flow.sender, flow.receiver]));
  const axis = trace.blocks.flatMap((block, i) => (used.has(i) || (block.ranked && !view.text("filter")) ? [i] : []));
  const scale = makeScale(flows.map(of));

  return element(
    "div",
    { className: "matrix" },
    element("div"),
    makeAxis("Receivers", axis),
    makeAxis("Senders", axis),
    makeGrid(flows, axis, (flow) => shade(scale.level(of(flow)))),
    element("div"),
    element(
      "div",
      { className: "axis" },
      spell(scale.least),
      element("div", {
        className: "ramp",
        style: { background: `linear-gradient(to right, ${[0, 1 / 3, 2 / 3, 1].map(shade)})` },
      }),
      `${spell(scale.most)}${scale.byRatio ? " (logarithmic)" : ""}`,
    ),
  );
}

/** @param {Flow[]} flows */
function makeTable(flows) {
  const headings = [
    flows.length > TOP_PAIRS ? `Top ${TOP_PAIRS} of ${count(flows.length)} pairs` : "Pair",
    "Messages",
    "Bytes",
    "Time",
  ];
  return element(
    "table",
    {},
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        ...headings.map((text, i) => element("th", { className: "heading", style: { width: i ? "70px" : "" } }, text)),
      ),
    ),
    element(
      "tbody",
      {},
      ...flows
        .slice(0, TOP_PAIRS)
        .map((flow) =>
          activeRow(
            () => lead(flow),
            ...[nameOf(flow), count(flow.messages), size(flow.bytes), duration(flow.transfer_ns)].map((text) =>
              element("td", { title: text }, text),
            ),
          ),
        ),
    ),
  );
}

/** @type {import("./parts.js").Panel<Flow[]>} */
export const matrix = {
  wanted: scope,
  fetch: (wish) => json("matrix", wish),
  looks: ["measure"],
  draw(flows) {
    const measure = MEASURES[Object.hasOwn(MEASURES, view.text("measure")) ? view.text("measure") : ""];
    return [
      options(
        choice("measure", { "": "Number of messages", bytes: "Bytes", time: "Time from send to receive" }),
        csvButton("matrix", scope()),
      ),
      ...(flows.length === 0
        ? [emptyNote("No message was sent")]
        : [makeChart(flows, measure), makeTable([...flows].sort((a, b) => measure.of(b) - measure.of(a)))]),
    ];
  },
};
