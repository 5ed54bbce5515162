// Figures as people read them, in the same way as on the command line.

/**
 * @param {number} value
 * @param {string[]} units growing by factors of 1000
 */
function scaled(value, units) {
  let amount = Math.abs(value);
  let unit = 0;
  for (; amount >= 999.5 && unit + 1 < units.length; unit++) amount /= 1000;
  const decimals = unit === 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
  return `${value < 0 ? "−" : ""}${amount.toFixed(decimals)} ${units[unit]}`;
}

/** @param {number} ns */
export function duration(ns) {
  return scaled(ns, ["ns", "µs", "ms", "s"]);
}

/** @param {number} bytes */
export function size(bytes) {
  return scaled(bytes, ["B", "kB", "MB", "GB", "TB", "PB"]);
}

/** @param {number} value */
export function count(value) {
  return value.toLocaleString("en-US");
}

/**
 * @param {number} value
 * @param {string} noun
 * @param {string} [plural]
 */
export function counted(value, noun, plural = `${noun}s`) {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

/**
 * Never a false 0 or 100.
 * @param {number} part
 * @param {number} whole
 */
export function share(part, whole) {
  if (whole <= 0) return "–";
  const percent = (100 * part) / whole;
  if (part > 0 && percent < 0.05) return "<0.1%";
  return part < whole && percent >= 99.95 ? ">99.9%" : `${percent.toFixed(1)}%`;
}

/**
 * A moment on the trace's own clock, with the decimals that tell apart the ends of `length`.
 * @param {string} origin
 * @param {number} time
 * @param {number} length
 */
export function moment(origin, time, length) {
  const ns = BigInt(origin) + BigInt(time);
  const digits = (ns < 0 ? -ns : ns).toString().padStart(10, "0");
  const decimals = Math.min(9, Math.max(1, 13 - String(length).length));
  return `${ns < 0 ? "−" : ""}${digits.slice(0, -9)}.${digits.slice(-9).slice(0, decimals)} s`;
}

/** @param {number} colour as 0xRRGGBB */
export function css(colour) {
  return `#${colour.toString(16).padStart(6, "0")}`;
}
