import { showFlaws } from "./controls/flaws.js";
import { startKeys } from "./controls/keys.js";
import { startSearch } from "./controls/search.js";
import { startToolbar } from "./controls/toolbar.js";
import { byId } from "./core/dom.js";
import { startDetails } from "./panels/details.js";
import { startSide } from "./panels/side.js";
import { startGestures } from "./timeline/gestures.js";
import { startHover } from "./timeline/hover.js";
import { startLegend } from "./timeline/legend.js";
import { startOverview } from "./timeline/overview.js";
import { startPlot } from "./timeline/plot.js";
import { startScene } from "./timeline/scene.js";

// What takes room comes before the plot, so that its first picture has the right size.
showFlaws();
startToolbar();
startLegend();
startScene();
startPlot();
startOverview();
startGestures();
startHover();
startSide();
startDetails();
startSearch();
startKeys();
byId("loading").hidden = true;
