// Waits for the server to have read the trace. Whatever imports this waits with it.

import { byId } from "./dom.js";
import { ask } from "./server.js";

const POLL_MS = 100;

/** @returns {Promise<Trace>} */
async function load() {
  for (;;) {
    const reply = await ask("trace");
    const answer = await reply.json();
    if (reply.status === 200) return answer;
    byId("loading-text").textContent = `Importing the trace: ${answer.task} ${answer.percent}%`;
    byId("loading-bar").setAttribute("value", answer.percent);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

export const trace = await load().catch((error) => {
  byId("loading-text").textContent = `The trace cannot be shown. ${error.message}`;
  byId("loading-bar").hidden = true;
  throw error;
});

/** For the names of saved files. */
export const stem = trace.name.replace(/(\.\w+)?(\.gz)?$/, "") || "trace";
