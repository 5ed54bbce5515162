// Asks the server, and says so when that fails.

import { byId, element } from "./dom.js";
import * as view from "./view.js";

const RETRY_MS = 1500;

class Lost extends Error {}

/** @type {Map<unknown, {message: string, holds: () => boolean}>} */
const failures = new Map();
let lost = false;
let underWay = 0;

/**
 * @param {string} path
 * @param {view.Changes} parameters
 */
export async function ask(path, parameters = {}) {
  // Another server on the same port has another token.
  const reply = await fetch(`api/${path}?${view.encode(parameters)}`).catch(() => null);
  if (!reply || reply.status === 403) throw new Lost("The server is gone.");
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

/**
 * @param {string} path
 * @param {view.Changes} [parameters]
 */
export async function json(path, parameters) {
  return (await ask(path, parameters)).json();
}

async function awaitServer() {
  lost = true;
  byId("lost").hidden = false;
  while (lost) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    lost = await ask("trace").then(
      () => false,
      () => true,
    );
  }
  byId("lost").hidden = true;
  view.refresh();
}

function showFailures() {
  for (const [owner, { holds }] of failures) if (!holds()) failures.delete(owner);
  byId("failure").hidden = failures.size === 0;
  byId("failure-text").textContent = [...failures.values()][0]?.message ?? "";
}

/**
 * Runs a task that asks the server. Its failure shows until a task of the same `owner` succeeds,
 * or the `circumstances` change.
 * @param {unknown} owner
 * @param {() => Promise<unknown>} task
 * @param {() => string} [circumstances]
 */
export async function attempt(owner, task, circumstances = view.whole) {
  const before = circumstances();

  document.body.ariaBusy = String(++underWay > 0);
  try {
    await task();
    failures.delete(owner);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (!(error instanceof Lost)) failures.set(owner, { message, holds: () => circumstances() === before });
    else if (!lost) awaitServer();
  }
  showFailures();
  document.body.ariaBusy = String(--underWay > 0);
}

/**
 * Gives a function that brings something up to date: it calls `update` whenever `wanted` gives
 * another result than before. One call runs at a time, and then only the newest wish is met.
 * @template Wish
 * @param {() => Wish} wanted
 * @param {(wish: Wish) => Promise<unknown>} update
 */
export function follower(wanted, update) {
  let met = "";
  let running = false;

  return async function follow() {
    const wish = wanted();
    if (running || lost || JSON.stringify(wish) === met) return;
    running = true;
    met = JSON.stringify(wish);
    // The failure stays during the next try, or the notice would shake the page.
    await attempt(
      follow,
      () => update(wish),
      () => "",
    );
    running = false;
    if (lost) met = "";
    follow();
  };
}

/**
 * @param {string} name of the file
 * @param {string} path
 * @param {view.Changes} parameters
 */
export function download(name, path, parameters) {
  return attempt(download, async () => {
    const href = URL.createObjectURL(await (await ask(path, parameters)).blob());
    element("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  });
}

byId("failure-reset").onclick = () => {
  failures.clear();
  view.reset();
};
view.watch(showFailures);
