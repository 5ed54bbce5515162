// Says what the trace lacks, above everything that is drawn from it.

import { byId, element, fill } from "../core/dom.js";
import { counted, duration } from "../core/format.js";
import { trace } from "../core/trace.js";

export function showFlaws() {
  const grave = [
    !trace.complete && "The trace is incomplete. Hatching marks what was still open when its record ends.",
    trace.dropped > 0 && `${counted(trace.dropped, "record")} could not be kept.`,
    trace.filters && `The trace is filtered: ${trace.filters}.`,
  ].filter(Boolean);
  const all = [
    ...grave,
    ...trace.warnings,
    trace.time_unit && `Times are taken as ${trace.time_unit}.`,
    trace.unmatched > 0 &&
      `${counted(trace.unmatched, "send or receive", "sends and receives")} with no other end: not drawn, and not in the matrix.`,
    trace.clock_error_ns > 0 && `The clocks of the hosts agree to within ${duration(trace.clock_error_ns)}.`,
    trace.clock_error_ns < 0 && "The traffic between hosts sets no bound on the error of their clocks.",
  ].filter(Boolean);

  byId("flaws").hidden = all.length === 0;
  byId("flaws").classList.toggle("mild", grave.length === 0);
  byId("flaws-summary").textContent = `${all[0]}${all.length > 1 ? ` (and ${all.length - 1} more)` : ""}`;
  fill(
    byId("flaws-list"),
    all.map((flaw) => element("li", {}, flaw)),
  );
}
