"""The measures of `weft view`."""
import http.client
import json
import os
import random
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

from jobs import BUILD, WEFT, Failure, Missing, need, run
from plan import Plan
from table import MB, Figure

ARCHIVE = Path("run.weft")
WIDTH, HEIGHT = 1920, 850
FIRST_PICTURE = """
const done = arguments[0];
const look = () => document.getElementById("plot").dataset.shows === "answer"
  ? done() : requestAnimationFrame(look);
look();
"""


@contextmanager
def viewer() -> Iterator[tuple[int, str]]:
    """Gives the server's process id and address."""
    with subprocess.Popen([WEFT, "view", "--no-open", ARCHIVE], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield server.pid, server.stdout.readline().strip()
        finally:
            server.terminate()


def kilobytes(path: str, name: str) -> int:
    return sum(map(int, re.findall(rf"^{name}:\s*(\d+) kB", Path(path).read_text(), re.M)))


class Client:
    def __init__(self, url: str) -> None:
        self.prefix = urlsplit(url).path
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc)

    def ask(self, query: str, encoding: str = "identity") -> bytes:
        self.connection.request("GET", f"{self.prefix}api/{query}",
                                headers={"Accept-Encoding": encoding})
        reply = self.connection.getresponse()
        body = reply.read()
        if reply.status not in (200, 202):
            raise Failure(f"{query}: {body.decode()}")
        return body

    def seconds(self, query: str) -> float:
        start = time.perf_counter()
        self.ask(query, "zstd")
        return time.perf_counter() - start

    def duration(self) -> int:
        while "duration" not in (trace := json.loads(self.ask("trace"))):
            time.sleep(0.01)
        return int(trace["duration"])


def windows(duration: int, each: int) -> list[tuple[int, int]]:
    """At random, `each` for every halving of the run down to a microsecond."""
    pick = random.Random(1)
    lengths = [int(duration / 2 ** (level + pick.random()))
               for level in range((duration // 1000).bit_length()) for _ in range(each)]
    pick.shuffle(lengths)
    return [(start := pick.randrange(duration - length), start + length) for length in lengths]


def answers(plan: Plan, shape: str, has_goals: bool) -> Iterator[Figure]:
    def goal(value: float) -> float | None:
        return value if has_goals else None

    with viewer() as (pid, url):
        client = Client(url)
        ranges = windows(client.duration(), 2 * plan.repeats)
        for name, query, most in ("Pan or zoom", "quick=1", goal(50)), ("Exact picture", "", None):
            times = [client.seconds(f"timeline?from={start}&to={end}&width={WIDTH}"
                                    f"&height={HEIGHT}&{query}") for start, end in ranges]
            yield Figure(f"{name}, 95th percentile, {shape}", 1000 * quantiles(times, n=20)[-1],
                         "ms", max_value=most)
        for path in "profile", "matrix":
            times = [client.seconds(f"{path}?first={start}&last={end}")
                     for start, end in ranges[::plan.repeats]]
            yield Figure(f"Slowest {path} of a range, {shape}", max(times), "s",
                         max_value=goal(0.3))
        yield Figure(f"Viewer's server, memory, {shape}",
                     1024 * kilobytes(f"/proc/{pid}/status", "VmHWM") / MB, "MB",
                     max_value=goal(300))


def start_browser() -> Any:
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError as error:
        raise Missing("Selenium") from error
    options: Any = webdriver.ChromeOptions()
    for flag in ("headless disable-gpu disable-quic disable-background-networking "
                 f"disable-component-update window-size={WIDTH},1200").split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(service=Service(need("chromedriver")), options=options)


def renderer_peak(pid: int) -> int:
    """The greatest peak, in bytes, among the page renderers under a process."""
    is_renderer = b"--type=renderer" in Path(f"/proc/{pid}/cmdline").read_bytes()
    children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
                for child in (task / "children").read_text().split()]
    return max([1024 * kilobytes(f"/proc/{pid}/status", "VmHWM") * is_renderer,
                *map(renderer_peak, children)])


def page(plan: Plan, shape: str) -> Iterator[Figure]:
    browser = start_browser()
    try:
        times = []
        for _ in range(plan.repeats):
            browser.get("about:blank")
            start = time.perf_counter()
            with viewer() as (_, url):
                browser.get(url)
                browser.execute_async_script(FIRST_PICTURE)
                times.append(time.perf_counter() - start)
        yield Figure(f"Command to first picture, {shape}", median(times), "s", max_value=1)
        with viewer() as (_, url):
            browser.get(url)
            for key in "wwd" * 8 * plan.repeats:
                browser.execute_async_script(FIRST_PICTURE)
                browser.switch_to.active_element.send_keys(key)
            yield Figure(f"Viewer's page, memory, {shape}",
                         renderer_peak(browser.service.process.pid) / MB, "MB", max_value=300)
    finally:
        browser.quit()


def view(plan: Plan) -> Iterator[Figure]:
    for ranks, spans, has_goals in (256, 100_000_000, True), (10_000, 10_000_000, False):
        ranks = ranks if plan.shrink == 1 else ranks // 16
        shape = f"{spans / plan.shrink / 1e6:g}M spans, {ranks} ranks"
        run(BUILD / "tests" / "make_run", ARCHIVE, ranks, spans // plan.shrink)
        yield from answers(plan, shape, has_goals)
        if has_goals:
            yield from page(plan, shape)
        ARCHIVE.unlink()
