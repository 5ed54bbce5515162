import { switchTheme } from "../core/colours.js";
import { byId, inputById } from "../core/dom.js";
import { inView, showing, zoomed } from "../core/navigation.js";
import { attempt, download, json } from "../core/server.js";
import { stem, trace } from "../core/trace.js";
import * as view from "../core/view.js";
import { sceneParameters, stretchRows } from "../timeline/scene.js";

/** How much of the run is shown around a time, if all of it was in view. */
const FIRST_LOOK = 0.01;

export function showAll() {
  view.set({ from: null, to: null });
}

export function switchPanels() {
  view.set({ noside: !view.text("noside") });
}

export function switchFlame() {
  view.set({ flame: trace.nested && !view.text("flame"), scroll: null });
}

async function goTo() {
  const box = inputById("go-to");
  try {
    /** @type {number[]} */
    const times = await Promise.all(box.value.split("..", 2).map((text) => json("time", { text: text.trim() })));
    const length = inView().to - inView().from;
    const half = (length < trace.end ? length : length * FIRST_LOOK) / 2;

    view.set(
      times.length > 1 ? showing(Math.min(...times), Math.max(...times)) : showing(times[0] - half, times[0] + half),
    );
    box.blur();
  } catch (error) {
    box.setCustomValidity(/** @type {Error} */ (error).message);
    box.reportValidity();
  }
}

function showChoices() {
  inputById("back").disabled = !view.canTravel(-1);
  inputById("forward").disabled = !view.canTravel(1);
  inputById("flame").checked = Boolean(view.text("flame"));
  inputById("marks").checked = !view.text("nomarks");
  inputById("arrows").value = view.text("arrows");
  if (inputById("filter").value !== view.text("filter")) inputById("filter").value = view.text("filter");
  byId("side").hidden = byId("splitter").hidden = Boolean(view.text("noside"));
}

export function startToolbar() {
  const clicks = {
    back: () => view.travel(-1),
    forward: () => view.travel(1),
    "zoom-out": () => view.set(zoomed(2)),
    "zoom-in": () => view.set(zoomed(0.5)),
    "zoom-all": showAll,
    flame: switchFlame,
    marks: () => view.set({ nomarks: !view.text("nomarks") }),
    "export-svg": () => download(`${stem}.svg`, "export", { ...sceneParameters(), format: "svg" }),
    "export-png": () => download(`${stem}.png`, "export", { ...sceneParameters(), format: "png" }),
    theme: switchTheme,
    "side-toggle": switchPanels,
    "rows-shorter": () => stretchRows(0.5),
    "rows-taller": () => stretchRows(2),
    "rows-fit": () => view.set({ lane: null, scroll: null, fold: null, pin: null, move: null }),
  };

  for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
  document.title = `${trace.name} – Weft`;
  Object.assign(byId("trace-name"), { textContent: trace.name, title: trace.command });
  byId("flame-choice").hidden = !trace.nested;
  byId("marks-choice").hidden = trace.events === 0;
  byId("arrows").hidden = trace.messages === 0;
  byId("arrows").onchange = () => view.set({ arrows: inputById("arrows").value });
  byId("filter").oninput = () => view.slide({ filter: inputById("filter").value.trimStart(), scroll: null });
  byId("go-to").oninput = () => inputById("go-to").setCustomValidity("");
  byId("go-to").onkeydown = (event) => {
    if (event.key === "Enter") attempt(goTo, goTo);
  };
  view.watch(showChoices);
}
