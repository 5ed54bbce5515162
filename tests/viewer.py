"""Runs `weft view`, and drives its page in Chromium."""
import http.client
import json
import os
import shutil
import subprocess
import tempfile
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from harness import WEFT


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


def start_browser(width=1400, height=900):
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless disable-gpu disable-quic no-first-run disable-background-networking "
                 "disable-component-update disable-sync disable-dev-shm-usage").split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
    return driver


# Two frames on end with nothing under way, so that what one answer sets off is waited for too.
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
MODIFIERS = {"alt": 1, "ctrl": 2, "shift": 8}


class Page:
    """Each action is real input, and returns once the page is at rest."""

    def __init__(self, driver, url):
        self.driver = driver
        driver.get("about:blank")
        driver.get(url)
        self.settle()

    def settle(self):
        self.driver.execute_async_script(SETTLE)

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
        """Each step has the spots of all fingers."""
        for kind, spots in [("touchStart", steps[0]), *(("touchMove", s) for s in steps[1:]),
                            ("touchEnd", [])]:
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
                "type": kind,
                "touchPoints": [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(spots)]})
        self.settle()

    def press(self, keys):
        self.driver.switch_to.active_element.send_keys(keys)
        self.settle()

    def chosen(self):
        """What the URL holds."""
        return dict(parse_qsl(urlsplit(self.driver.current_url).fragment))
