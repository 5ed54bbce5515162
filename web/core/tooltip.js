import { byId, fill } from "./dom.js";

const OFFSET = 14;
const tooltip = byId("tooltip");

/**
 * @param {{clientX: number, clientY: number}} pointer
 * @param {import("./dom.js").Child[]} content
 */
export function showTooltip({ clientX, clientY }, content) {
  fill(tooltip, content);
  tooltip.hidden = !tooltip.hasChildNodes();
  tooltip.style.left = "0";
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = clientX + OFFSET + width > innerWidth ? clientX - OFFSET - width : clientX + OFFSET;
  const top = clientY + OFFSET + height > innerHeight ? clientY - OFFSET - height : clientY + OFFSET;
  Object.assign(tooltip.style, { left: `${Math.max(left, 0)}px`, top: `${Math.max(top, 0)}px` });
}

export function hideTooltip() {
  tooltip.hidden = true;
}

/**
 * @template {HTMLElement} Target
 * @param {Target} target
 * @param {(event: MouseEvent) => import("./dom.js").Child[]} content
 */
export function withTooltip(target, content) {
  target.onmousemove = (event) => showTooltip(event, content(event));
  target.onmouseleave = hideTooltip;
  return target;
}
