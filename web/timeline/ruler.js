import { byId, element, fill } from "../core/dom.js";
import { inView } from "../core/navigation.js";

const LEAST_DISTANCE = 60;

/**
 * The ticks may be those of an earlier window; each stays at its time.
 * @param {Sheet} sheet
 */
export function drawRuler(sheet) {
  const ruler = byId("ruler");
  const { from, to } = inView();
  const width = ruler.clientWidth;
  const origin = sheet.ruler_origin && element("span", { className: "origin" }, sheet.ruler_origin);
  let free = 0;
  let last;

  fill(ruler, [origin || null]);
  if (origin) free = origin.offsetWidth;
  for (const [time, label] of sheet.ticks) {
    const x = Math.floor(((time - from) / (to - from)) * width);
    if (x < free || x >= width) continue;
    last = ruler.appendChild(element("span", { style: { left: `${x}px` } }, label));
    free = x + LEAST_DISTANCE;
  }
  // A label that the edge cuts would read as another number.
  if (last && last.offsetLeft + last.offsetWidth > width) last.textContent = "\u00a0";
}
