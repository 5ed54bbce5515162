// A drawing that the server made: an image of the states, and the shapes that lie over it.

import { contextOf, element } from "../core/dom.js";
import { css } from "../core/format.js";
import { ask } from "../core/server.js";

/** @typedef {{sheet: Sheet, shapes: Float32Array, image: HTMLCanvasElement}} Picture */

// As in src/timeline/output/drawing.h.
const [BOX, HATCH, IMAGE, LINE, TRIANGLE, HALO, TEXT] = [0, 1, 2, 3, 4, 5, 6];
const ANCHORS = /** @type {const} */ (["left", "center", "right"]);
const FONTS = "DejaVu Sans, Verdana, Arial, sans-serif";
const HATCH_PERIOD = 8;
const SHAPE_SIZE = 8;

/**
 * @param {Sheet} sheet says how often each line of `bytes` comes
 * @param {Uint8ClampedArray<ArrayBuffer>} bytes
 */
function unfold({ width, lines }, bytes) {
  const image = element("canvas", { width, height: lines.reduce((sum, count) => sum + count) });
  // In main memory, where many small writes are cheap.
  const context = /** @type {CanvasRenderingContext2D} */ (image.getContext("2d", { willReadFrequently: true }));
  const pixels = new ImageData(bytes, width);
  let y = 0;

  // Straight from the answer: a copy of the whole picture for each step would swell the page.
  for (const [line, count] of lines.entries()) {
    for (const end = y + count; y < end; y++) context.putImageData(pixels, 0, y - line, 0, line, width, 1);
  }
  return image;
}

/**
 * @param {string} path
 * @param {import("../core/view.js").Changes} parameters
 * @returns {Promise<Picture>}
 */
export async function fetchPicture(path, parameters) {
  const buffer = await (await ask(path, parameters)).arrayBuffer();
  const start = new Uint8Array(buffer).indexOf("\n".charCodeAt(0)) + 1;
  /** @type {Sheet} */
  const sheet = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 0, start)));
  const shapes = new Float32Array(buffer.slice(start, start + 4 * SHAPE_SIZE * sheet.shapes));
  const image = unfold(sheet, new Uint8ClampedArray(buffer, start + shapes.byteLength));

  return { sheet, shapes, image };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 */
function hatching(context, colour) {
  const tile = element("canvas", { width: HATCH_PERIOD, height: HATCH_PERIOD });
  const pen = contextOf(tile);
  pen.scale(HATCH_PERIOD / 2, HATCH_PERIOD / 2);
  pen.fillStyle = colour;
  pen.fill(new Path2D("M0 0H1L0 1M2 0V1L1 2H0"));
  return context.createPattern(tile, "repeat") ?? colour;
}

/**
 * Thousands of arrows are quick only as a few paths.
 * @param {CanvasRenderingContext2D} context
 * @param {Map<number, Path2D>} paths by kind and colour
 */
function flush(context, paths) {
  for (const [key, path] of paths) {
    const kind = key % SHAPE_SIZE;
    context.fillStyle = context.strokeStyle = css((key - kind) / SHAPE_SIZE) + (kind === HALO ? "cc" : "");
    context.lineWidth = kind === HALO ? 2.6 : 1;
    context.lineJoin = "bevel";
    if (kind === TRIANGLE) context.fill(path);
    else context.stroke(path);
  }
  paths.clear();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Picture} picture
 * @param {(x: number) => number} place where a column of the picture now lies
 */
export function paintShapes(context, { sheet, shapes }, place) {
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  let texts = 0;

  for (let i = 0; i < shapes.length; i += SHAPE_SIZE) {
    const [kind, colour, x0, y0, x1, y1, x2, y2] = shapes.subarray(i, i + SHAPE_SIZE);
    if (kind === LINE || kind === TRIANGLE || kind === HALO) {
      const path = paths.get(colour * SHAPE_SIZE + kind) ?? new Path2D();
      paths.set(colour * SHAPE_SIZE + kind, path);
      path.moveTo(place(x0), y0);
      path.lineTo(place(x1), y1);
      if (kind === LINE) continue;
      path.lineTo(place(x2), y2);
      path.lineTo(place(x0), y0);
    } else if (kind !== IMAGE) {
      flush(context, paths);
      context.fillStyle = kind === HATCH ? hatching(context, css(colour)) : css(colour);
      if (kind === BOX || kind === HATCH) context.fillRect(place(x0), y0, place(x1) - place(x0), y1 - y0);
      if (kind !== TEXT) continue;
      context.font = `${x1}px ${FONTS}`;
      context.textAlign = ANCHORS[y1];
      context.fillText(sheet.texts[texts++], place(x0), y0);
    }
  }
  flush(context, paths);
}
