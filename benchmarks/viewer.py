"""Tours a result in `cityloom view`, from the air and in streets far apart, and prints the memory at each stop.

It needs Chromium on the PATH, and Linux for the browser's memory. No collection is forced. It exits with 1 if the
tiles pass their budget, or if the browser's memory is still growing in the last third of the tour.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, expect, sync_playwright

import cityloom

#: The last third's peak may be this many times that of the stops before it.
PLATEAU = 1.15
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
PATIENCE_MS = 900_000


class Stop(NamedTuple):
    name: str
    #: The view, as the page's address gives it.
    view: str


class Reading(NamedTuple):
    """In bytes. `fetched` counts from the start of the tour."""

    tiles: int
    heap: int
    browser: int
    fetched: int


def plan_tour(location: str, streets: int) -> list[Stop]:
    """The whole city, then streets in shuffled shards, with a low flight after every fourth and the whole again."""
    result = cityloom.open_result(location)
    shards = [(shard.region, shard.bounds) for shard in result.manifest.shards if shard.bounds]
    random.Random(7).shuffle(shards)
    stops = [Stop("air, whole city", "")]
    for number in range(streets):
        (col, row), ((west, low, north), (east, _, south)) = shards[number % len(shards)]
        spawn = next(iter(result.nodes("Spawn", area=[west, north, east, south])), None)
        x, y, z = spawn["origin"] if spawn else (west, low, south)
        stops.append(Stop(f"street in {col}_{row}", f"eye={x},{y + 1.6},{z}&at={x + 10},{y + 1.6},{z - 3}&mode=walk"))
        if number % 4 == 3:
            stops.append(Stop(f"air over {col}_{row}", f"eye={x},{y + 150},{z + 250}&at={x},{y},{z}"))
    return [*stops, stops[0]]


def tour(page: Page, url: str, stops: list[Stop], megabytes: float) -> Iterator[Reading]:
    """Goes from stop to stop in one page, and waits at each until all has been loaded and drawn."""
    fetched: list[int] = []
    page.on("response", lambda response: fetched.append(int(response.headers.get("content-length", 0))))
    viewer, tools = page.locator(".viewer"), page.context.new_cdp_session(page)
    page.goto(f"{url}#budget={megabytes}&{stops[0].view}")
    for number, stop in enumerate(stops):
        if number:
            heard = "to => new Promise(done => { onhashchange = () => done(); location.hash = to })"
            page.evaluate(heard, f"budget={megabytes}&{stop.view}")
        expect(viewer).to_have_attribute("aria-busy", "false", timeout=PATIENCE_MS)
        status = page.locator(".viewer-status").inner_text()
        if "could not" in status:
            raise RuntimeError(f"{stop.name}: {status}")
        heap = tools.send("Runtime.getHeapUsage")["usedSize"]
        yield Reading(int(viewer.get_attribute("data-tile-bytes") or 0), heap, _browser_bytes(page), sum(fetched))


def _browser_bytes(page: Page) -> int:
    """What all its processes hold, which in software includes the graphics memory.

    The program's own files are left out: its share of those changes as other Chromiums come and go.
    """
    assert page.context.browser
    tools, total = page.context.browser.new_browser_cdp_session(), 0
    for process in tools.send("SystemInfo.getProcessInfo")["processInfo"]:
        with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            sizes = Path(f"/proc/{process['id']}/smaps_rollup").read_text()
            total += sum(1024 * int(size) for size in re.findall(r"^Pss_(?:Anon|Shmem):\s+(\d+)", sizes, re.MULTILINE))
    tools.detach()
    return total


@contextmanager
def viewing(location: str, environment: dict[str, str] | None = None) -> Iterator[str]:
    command = [sys.executable, "-m", "cityloom", "view", location, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip() or sys.exit(1)
        finally:
            server.terminate()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("result", help="a result's folder, or s3://bucket/prefix")
    parser.add_argument("--streets", type=int, default=24, help="how many streets to stand in")
    parser.add_argument("--budget", type=float, default=400, help="megabytes for tiles")
    parser.add_argument("--size", type=int, nargs=2, default=[960, 540], metavar=("WIDTH", "HEIGHT"))
    options = parser.parse_args()
    if options.streets < 3:
        parser.error("a plateau takes at least 3 streets")
    program = shutil.which("chromium") or sys.exit("there is no `chromium` on the PATH")
    stops, readings = plan_tour(options.result, options.streets), []
    with viewing(options.result) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=SOFTWARE_WEBGL)
        page = browser.new_page(viewport={"width": options.size[0], "height": options.size[1]})
        print(f"{'MB at each stop':<20}{'tiles':>9}{'JS heap':>9}{'browser':>9}{'fetched':>9}{'seconds':>9}")
        began = time.monotonic()
        for stop, reading in zip(stops, tour(page, url, stops, options.budget), strict=True):
            readings.append(reading)
            sizes = "".join(f"{size / 1e6:>9.1f}" for size in reading)
            print(f"{stop.name:<20}{sizes}{time.monotonic() - began:>9.0f}", flush=True)
        browser.close()
    third = len(readings) // 3
    before, last = (max(reading.browser for reading in part) for part in (readings[:-third], readings[-third:]))
    most = max(reading.tiles for reading in readings)
    print(f"Tiles took at most {most / 1e6:.0f} MB of {options.budget:g}.")
    print(f"The browser took at most {before / 1e6:.0f} MB, and then {last / 1e6:.0f} in the last {third} stops.")
    return int(most > 1e6 * options.budget or last > PLATEAU * before)


if __name__ == "__main__":
    sys.exit(main())
