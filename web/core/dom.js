// Builds the page. Names from a trace go in only as text nodes, never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {HTMLElement} parent */
export function canvasIn(parent) {
  return /** @type {HTMLCanvasElement} */ (parent.querySelector("canvas"));
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren(...children.filter((child) => child instanceof Node || typeof child === "string"));
}

/**
 * Fills it anew. What takes the place of the keyboard's focus gets that focus.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refill(parent, children) {
  const controls = () => [...parent.querySelectorAll("button, input, select, [tabindex]")];
  const focused = controls().findIndex((control) => control.matches(":focus-visible"));
  fill(parent, children);
  /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus({ preventScroll: true });
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<Omit<HTMLElementTagNameMap[Name], "style">> & {style?: Partial<CSSStyleDeclaration>}} properties
 * @param {Child[]} children
 */
export function element(name, { style, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  Object.assign(made.style, style);
  fill(made, children);
  return /** @type {HTMLElementTagNameMap[Name]} */ (made);
}

/** @param {string} background */
export function swatch(background) {
  return element("span", { className: "swatch", style: { background } });
}

/**
 * Where a pointer is, from an element's top left.
 * @param {MouseEvent} event
 * @param {Element} within
 */
export function pointOf(event, within) {
  const box = within.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

const CLICK_SLACK = 3;

/**
 * Follows a press until it ends. It is a drag once it has moved a few pixels, and else a click.
 * @param {PointerEvent} press
 * @param {(event: PointerEvent) => void} drag
 * @param {(dragged: boolean) => void} [end]
 */
export function followPress(press, drag, end) {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let dragged = false;

  // A menu opens for another button, and would swallow the release.
  if (press.button !== 0) return;
  addEventListener(
    "pointermove",
    (event) => {
      if (event.pointerId !== press.pointerId) return;
      dragged ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > CLICK_SLACK;
      if (dragged) drag(event);
    },
    options,
  );
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(
      type,
      (event) => {
        if (event.pointerId !== press.pointerId) return;
        listening.abort();
        end?.(dragged || type === "pointercancel");
      },
      options,
    );
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
