"""Runs `weft view`, and drives its page in Chromium."""
import atexit
import functools
import http.client
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from harness import BUILD, WEFT, Trace, run
from paje_files import paje_text


class Server:
    def __init__(self, trace, *options, env=None, stdin=None):
        self.errors = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(
            [WEFT, "view", *(options or ["--no-open"]), str(trace)], stdin=stdin,
            stdout=subprocess.PIPE, stderr=self.errors, text=True, env=env)
        self.url = self.process.stdout.readline().strip()
        self.port, self.prefix = urlsplit(self.url).port, urlsplit(self.url).path

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """Returns the exit status."""
        self.process.terminate()
        self.process.stdout.close()
        return self.process.wait(timeout=10)

    def said(self):
        self.errors.seek(0)
        return self.errors.read()

    def request(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, headers=headers)
        reply = connection.getresponse()
        reply.body = reply.read()
        connection.close()
        return reply

    def api(self, path, status=200, **parameters):
        """`start` stands for the parameter `from`."""
        query = urlencode({{"start": "from"}.get(k, k): v for k, v in parameters.items()})
        reply = until(lambda: (r := self.request(f"{self.prefix}api/{path}?{query}")).status != 202
                      and r)
        assert reply.status == status, reply.body
        is_json = reply.headers["Content-Type"] == "application/json"
        return json.loads(reply.body) if is_json else reply.body


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


def start_browser():
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless disable-gpu disable-quic no-first-run disable-background-networking "
                 "disable-component-update disable-sync disable-dev-shm-usage incognito "
                 "disable-features=BackForwardCache,RenderDocument,InitialWebUI,WebUIReloadButton,"
                 "WebUIOmniboxPopup,WebUIOmniboxAimPopup").split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


# Three frames on end with nothing under way, so that what one answer sets off is waited for too.
SETTLE = """
const done = arguments[0];
let quiet = 0;
const look = () => {
  const idle = document.body.ariaBusy === "false" && document.getElementById("loading").hidden;
  quiet = idle ? quiet + 1 : 0;
  quiet > 2 ? done() : requestAnimationFrame(look);
};
look();
"""
VISITS = itertools.count()
ARROW_DOWN = "\ue015"
MODIFIERS = {"alt": 1, "ctrl": 2, "shift": 8}


class Page:
    """Each action is real input, and returns once the page is at rest.

    An error on the console fails it, unless it is a failed request and `may_fail` is set."""

    def __init__(self, driver, url, size=(1280, 720), scale=1, may_fail=False, wait=True):
        self.driver, self.may_fail, self.host = driver, may_fail, urlsplit(url).netloc
        self.mouse("mouseMoved", (0, 0))
        driver.get_log("browser")
        # A new query makes it a new page, and a blank one in between would cost a new process.
        url = urlsplit(url)._replace(query=str(next(VISITS))).geturl()
        self.resize(size, scale)
        driver.get(url)
        if wait:
            self.settle()

    def resize(self, size, scale=1):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": scale, "mobile": False})

    def settle(self):
        self.driver.execute_async_script(SETTLE)
        assert not [entry["message"] for entry in self.driver.get_log("browser")
                    if entry["source"] != "network"
                    or not self.may_fail and self.host in entry["message"]]

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def texts(self, selector):
        """Of the elements that are shown."""
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".filter(e => e.checkVisibility()).map(e => e.innerText)", selector)

    def text(self, selector):
        return "".join(self.texts(selector))

    def box(self, selector, text=None):
        return self.script("""
            const found = [...document.querySelectorAll(arguments[0])]
                .find(e => e.checkVisibility() && (!arguments[1] || e.innerText === arguments[1]));
            if (!found) throw new Error(`${arguments[0]} "${arguments[1]}" is not shown`);
            found.scrollIntoView({block: "nearest"});
            return found.getBoundingClientRect().toJSON();""", selector, text)

    def spot(self, selector, text=None, across=0.5, down=0.5):
        box = self.box(selector, text)
        return box["x"] + box["width"] * across, box["y"] + box["height"] * down

    def mouse(self, kind, spot, key=None, **details):
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
            "type": kind, "x": spot[0], "y": spot[1], "modifiers": MODIFIERS.get(key, 0),
            **details})

    def hover(self, spot):
        self.mouse("mouseMoved", spot)
        self.settle()

    def click(self, target, text=None, times=1):
        """`target` is a spot or a selector."""
        spot = self.spot(target, text) if isinstance(target, str) else target
        self.mouse("mouseMoved", spot)
        for count in range(1, times + 1):
            for kind in "mousePressed", "mouseReleased":
                self.mouse(kind, spot, button="left", clickCount=count)
        self.settle()

    def drag(self, start, end, key=None):
        self.mouse("mouseMoved", start)
        self.mouse("mousePressed", start, key, button="left", clickCount=1)
        for spot in [(a + b) / 2 for a, b in zip(start, end)], end:
            self.mouse("mouseMoved", spot, key, button="left", buttons=1)
        self.mouse("mouseReleased", end, key, button="left", clickCount=1)
        self.settle()

    def wheel(self, spot, down, across=0, key=None):
        self.mouse("mouseWheel", spot, key, deltaX=across, deltaY=down)
        self.settle()

    def touch(self, *steps):
        """Each step has the spots of all fingers, of which the first is lifted last."""
        fingers = [[{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(step)] for step in steps]
        for kind, points in [("touchStart", fingers[0]), *(("touchMove", f) for f in fingers[1:]),
                             *(("touchEnd", [finger]) for finger in fingers[-1][::-1])]:
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent",
                                        {"type": kind, "touchPoints": points})
        self.settle()

    def press(self, keys):
        self.driver.switch_to.active_element.send_keys(keys)
        self.settle()

    def fill(self, selector, text):
        self.click(selector, times=3)
        self.press(text)

    def choose_next(self, selector):
        self.driver.find_element("css selector", selector).send_keys(ARROW_DOWN)
        self.settle()

    def save(self, selector):
        """The path of the file that a click downloads."""
        folder = Path(tempfile.mkdtemp(dir="."))
        self.driver.execute_cdp_cmd("Page.setDownloadBehavior", {
            "behavior": "allow", "downloadPath": str(folder.resolve())})
        self.click(selector)
        return until(lambda: [path for path in folder.iterdir() if
                              path.suffix in (".svg", ".png", ".csv") and path.stat().st_size])[0]

    def cells(self, rows="#panel tbody tr"):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map(row => [...row.children].map(cell => cell.innerText))", rows)

    def details(self):
        return {"title": self.text("#details h2"),
                **dict(zip(self.texts("#details dt"), self.texts("#details dd")))}

    def rows(self):
        """Their names, from the top down."""
        return self.script("""
            return [...document.querySelectorAll(".tag.own .name")].sort((a, b) =>
                a.getBoundingClientRect().y - b.getBoundingClientRect().y).map(e => e.innerText)""")

    def at(self, across, row, down=0.2):
        """A spot in the plot, given as shares of its width and of the row's height."""
        plot, tag = self.script("""
            const name = [...document.querySelectorAll(".tag.own .name")]
                .find(e => e.innerText === arguments[0]);
            return [document.getElementById("plot"), name.parentElement]
                .map(e => e.getBoundingClientRect().toJSON());""", row)
        return plot["x"] + plot["width"] * across, tag["y"] + tag["height"] * down

    def select(self, start, end):
        self.drag(self.spot("#ruler", across=start), self.spot("#ruler", across=end))

    def pixels(self, spot, width=1, height=1, canvas="#plot canvas"):
        """The colours of a box that starts at the spot, line by line."""
        return self.script("""
            const [selector, [x, y], width, height] = arguments;
            const canvas = document.querySelector(selector), box = canvas.getBoundingClientRect();
            const {data} = canvas.getContext("2d").getImageData(
                Math.floor((x - box.x) * canvas.width / box.width),
                Math.floor((y - box.y) * canvas.height / box.height), width, height);
            const words = new DataView(data.buffer);
            return Array.from({length: data.length / 4}, (_, i) => words.getUint32(4 * i) >>> 8);
            """, canvas, spot, int(width), int(height))

    def colour(self, spot, canvas="#plot canvas"):
        return self.pixels(spot, canvas=canvas)[0]

    def extent(self, colour, row):
        """From where to where a row has the colour, as shares of the plot's width."""
        line = self.pixels(self.at(0, row), self.box("#plot")["width"])
        return line.index(colour) / len(line), 1 - line[::-1].index(colour) / len(line)

    def legend(self):
        """The colours by name."""
        return dict(self.script("""
            return [...document.querySelectorAll("#legend input")].map(input =>
                [input.nextElementSibling.innerText, parseInt(input.value.slice(1), 16)])"""))


RED, GREEN, BLUE, YELLOW, WHITE = 0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0xffffff
PRELUDE = """ctype H 0 Host
ctype P H Rank
stype S P State
etype E P Mark
vtype V P load "1 0 0"
ltype L 0 P P Message
value work S work "1 0 0"
value wait S wait "0 1 0"
value inner S inner "0 0 1"
value write S write "1 1 0"
create 0 n10 H 0 node10
create 0 n2 H 0 node2
create 0 d P n10 p10
create 0 c P n10 p9
create 0 b P n2 p2
create 0 a P n2 p1
"""
# Ten seconds, so that a time is ten times its share of the plot's width.
SMALL = """set 0 S a work
set 0 S b work
set 0 S c work
set 0 S d write
var 0 V a 10
push 1 S a inner
set 1 S d work
pop 2 S a
event 3 E b checkpoint
set 4 S a wait
start 4.5 L 0 halo a k1
set 5 S b wait
var 5 V a 40
end 5.5 L 0 halo b k1
set 6 S a work
start 7 L 0 halo c k2
start 7.2 L 0 halo c k3
set 8 S b work
end 8 L 0 halo d k2
end 8.2 L 0 halo d k3
set 9 S d wait
destroy 10 H n2
destroy 10 H n10
"""


@functools.cache
def shared_browser():
    driver = start_browser()
    atexit.register(driver.quit)
    return driver


def shared_server(path):
    server = Server(path)
    server.trace = Trace(str(path.resolve()))
    atexit.register(server.stop)
    return server


@functools.cache
def paje_server(body=SMALL, prelude=PRELUDE):
    path = Path(tempfile.mkdtemp(dir=".")) / "small.paje"
    path.write_text(paje_text(body, prelude))
    return shared_server(path)


@functools.cache
def run_server(ranks=4, spans=600, *options):
    """Of an imagined MPI run."""
    path = Path(tempfile.mkdtemp(dir=".")) / "run.weft"
    run(BUILD / "tests" / "make_run", path, ranks, spans, *options)
    return shared_server(path)


def visit(server=None, view="", **options):
    return Page(shared_browser(), f"{(server or paje_server()).url}#{view}", **options)
