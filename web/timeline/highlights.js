// Outlines the picked record and those that belong with it. Two rims show on any colour.

const RIM = "#ffffff";
const INK = "#000000";
const ARROW = "#d4004b";
const HEAD = 9;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {string} colour
 * @param {number} width
 */
function outline(context, path, colour, width) {
  context.lineJoin = "round";
  context.strokeStyle = RIM;
  context.lineWidth = width + 2;
  context.stroke(path);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Sheet} sheet
 * @param {(x: number) => number} place
 */
export function paintHighlights(context, sheet, place) {
  const [members, boxes, arrows] = [new Path2D(), new Path2D(), new Path2D()];

  for (const [x0, y0, x1, y1] of sheet.members) {
    // In thin rows, outlines would be all there is to see.
    if (y1 - y0 >= 6) members.rect(place(x0), y0, place(x1) - place(x0), y1 - y0);
    context.fillStyle = ARROW;
    if (y1 - y0 < 6) context.fillRect(place(x0), y0, Math.max(place(x1) - place(x0), 2), y1 - y0);
  }
  for (const [x0, y0, x1, y1] of sheet.boxes) boxes.rect(place(x0) - 1, y0 - 1, place(x1) - place(x0) + 2, y1 - y0 + 2);
  for (const [x0, y0, x1, y1, arrives] of sheet.arrows) {
    const angle = Math.atan2(y1 - y0, place(x1) - place(x0));
    arrows.moveTo(place(x0), y0);
    arrows.lineTo(place(x1), y1);
    for (const side of arrives ? [-0.4, 0.4] : []) {
      arrows.moveTo(place(x1) - HEAD * Math.cos(angle + side), y1 - HEAD * Math.sin(angle + side));
      arrows.lineTo(place(x1), y1);
    }
  }
  outline(context, members, ARROW, 2);
  outline(context, boxes, INK, 2);
  outline(context, arrows, ARROW, 2);
}
