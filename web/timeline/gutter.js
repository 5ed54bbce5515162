// The tree of names beside the rows, in which they fold, pin and move.

import { byId, element, followPress, pointOf, refill } from "../core/dom.js";
import { count } from "../core/format.js";
import { trace } from "../core/trace.js";
import * as view from "../core/view.js";

const SPARSE_HEIGHT = 14;
const WIDTH = trace.gutter[trace.gutter.length - 1];
const gutter = byId("gutter");
/** @type {Sheet | undefined} */
let shown;
let shownKey = "";

/**
 * The gap between rows that is nearest to `y`, and the tag after it.
 * @param {Tag} moved
 * @param {number} y
 */
function findGap(moved, y) {
  const peers = (shown?.tags ?? [])
    .filter((tag) => tag.pinned === moved.pinned && (moved.own ? tag.own : tag.level === moved.level))
    .sort((a, b) => a.top - b.top);
  const next = peers.find((tag) => (tag.top + tag.bottom) / 2 > y);
  return { next, y: next?.top ?? peers.at(-1)?.bottom ?? 0 };
}

/**
 * @param {Tag} moved
 * @param {Tag | undefined} next
 */
function move(moved, next) {
  if (next?.node === moved.node) return;
  if (!moved.pinned) {
    view.set({ move: [...view.list("move"), moved.node, (next ?? moved).node] });
    return;
  }
  const pins = view.list("pin").filter((node) => node !== moved.node);
  const at = next ? pins.indexOf(next.node) : -1;
  pins.splice(at < 0 ? pins.length : at, 0, moved.node);
  view.set({ pin: pins });
}

/**
 * @param {PointerEvent} press
 * @param {Tag} tag
 * @param {HTMLElement} box
 */
function follow(press, tag, box) {
  const line = element("div", { id: "drop" });
  /** @type {Tag | undefined} */
  let next = tag;

  followPress(
    press,
    (event) => {
      const gap = findGap(tag, pointOf(event, gutter).y);
      next = gap.next;
      line.style.top = `${gap.y - 1}px`;
      box.classList.add("moving");
      gutter.append(line);
    },
    (dragged) => {
      line.remove();
      box.classList.remove("moving");
      if (dragged) move(tag, next);
      else if (tag.branch) view.toggle("fold", tag.node);
    },
  );
}

/**
 * A pinned row may lie under a pinned host.
 * @param {Tag} tag
 */
function switchPin(tag) {
  const pins = view.list("pin");
  const holder = Math.max(...pins.filter((node) => node <= tag.node));
  view.toggle("pin", tag.pinned ? holder : tag.node);
}

/**
 * @param {Tag} tag
 * @param {number} shift
 */
function makeTag(tag, shift) {
  const height = tag.sparse ? SPARSE_HEIGHT : tag.bottom - tag.top;
  const left = (100 * trace.gutter[tag.level]) / WIDTH;
  const right = tag.own ? 100 : (100 * trace.gutter[tag.level + 1]) / WIDTH;
  const kinds = {
    tag: true,
    own: tag.own,
    branch: tag.branch,
    sparse: tag.sparse,
    pinned: tag.pinned,
    roomy: height >= 30,
    tall: height > 60 && !tag.own,
    small: height < 12,
    sliver: height < 7,
  };
  const box = element(
    "div",
    {
      className: Object.entries(kinds)
        .flatMap(([kind, applies]) => (applies ? [kind] : []))
        .join(" "),
      title: tag.text,
      tabIndex: tag.branch ? 0 : -1,
      ariaExpanded: tag.branch ? String(!tag.own) : null,
      style: { left: `${left}%`, width: `${right - left}%`, top: `${tag.top + shift}px`, height: `${height}px` },
      onpointerdown: (event) => {
        if (!(event.target instanceof HTMLButtonElement)) follow(event, tag, box);
      },
      onkeydown: (event) => (event.key === "Enter" && event.target === box ? view.toggle("fold", tag.node) : undefined),
    },
    element("span", { className: "name" }, tag.text),
    tag.own && tag.branch && element("span", { className: "lanes" }, `×${count(tag.lanes)}`),
    element("button", { className: "plain pin", onclick: () => switchPin(tag) }, tag.pinned ? "unpin" : "pin"),
  );

  box.dataset.node = String(tag.node);
  return box;
}

/**
 * @param {Sheet} sheet
 * @param {number} shift by which the rows have scrolled since
 */
export function drawGutter(sheet, shift) {
  const key = JSON.stringify([sheet.tags, sheet.top, shift, gutter.clientWidth]);
  const edge = sheet.top + sheet.pinned_height;

  shown = sheet;
  if (key === shownKey) return;
  shownKey = key;
  refill(gutter, [
    sheet.top > 0 &&
      element("div", { className: "tag heading", style: { width: "100%", height: `${sheet.top}px` } }, "messages"),
    ...sheet.tags.map((tag) => (tag.top < edge ? makeTag(tag, 0) : tag.top + shift >= edge && makeTag(tag, shift))),
  ]);
  // A name that is cut off runs down its box instead, if that is the longer way.
  const cut = [...gutter.querySelectorAll(".tag:not(.own)")].filter((box) => {
    const name = box.children[0];
    return name?.scrollWidth > name?.clientWidth && box.clientHeight > box.clientWidth;
  });
  for (const box of cut) box.classList.add("upright");
}

byId("timeline").style.setProperty("--gutter", `min(${WIDTH}px, max(28%, 120px))`);
