"""Counts the draw calls and the graphics memory of one street view, in this checkout and in the first release.

Each version generates the default city in the web profile, and shows it in its own `cityloom view`. The counts are of
what the page asks of WebGL, so they are the same on any card. It needs Chromium, npm and the repository's history.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Browser, Page, expect, sync_playwright

import cityloom
from benchmarks.machine import scratch
from benchmarks.released import RELEASE, install_release
from benchmarks.viewer import PATIENCE_MS, SOFTWARE_WEBGL, viewing

#: To run before a page's own scripts. It leaves its counts in `window.gpu`.
PROBE = Path(__file__).with_name("viewer_probe.js")
#: Shares of the release's figures.
MOST_CALLS, MOST_BYTES = 1 / 3, 1 / 2
_GENERATE = "import cityloom, json, sys; cityloom.generate(json.loads(sys.argv[1]), sys.argv[2], workers=1)"
_ROW = "{:<9}{:>12}{:>12}{:>14}{:>13}{:>15}"


class Load(NamedTuple):
    """The calls and triangles are of one frame, in which the shadows are not drawn again."""

    calls: int
    triangles: int
    buffer_bytes: int
    texture_bytes: int

    @property
    def bytes(self) -> int:
        return self.buffer_bytes + self.texture_bytes


def read_load(page: Page) -> Load:
    return Load(*page.evaluate("[gpu.calls, gpu.triangles, gpu.bytesOf('buffer'), gpu.bytesOf('texture')]"))


def street_view(result: Path) -> str:
    """Along the pavement, from the `Spawn` that is nearest to the middle of the city."""
    spawns = list(cityloom.open_result(result).nodes("Spawn"))
    middle = sum(complex(*spawn["origin"][::2]) for spawn in spawns) / len(spawns)
    spawn = min(spawns, key=lambda one: abs(complex(*one["origin"][::2]) - middle))
    along, _, across = axes = np.array(spawn["axes"])
    eye = spawn["origin"] + np.multiply(spawn["size"], (0.5, 0, 0.5)) @ axes + (0, 1.6, 0)
    return "eye={},{},{}&at={},{},{}&mode=walk".format(*eye, *(eye + 10 * along + across))


def measure(browser: Browser, url: str, size: list[int], picture: Path | None) -> Load:
    with browser.new_context(viewport={"width": size[0], "height": size[1]}) as context:
        page = context.new_page()
        page.add_init_script(path=PROBE)
        if not picture:  # drawing in software takes long, and changes no count
            page.add_init_script("addEventListener('DOMContentLoaded', () => (gpu.isDrawing = false))")
        page.goto(url)
        viewer = page.locator(".viewer")
        expect(viewer).to_have_attribute("aria-busy", "false", timeout=PATIENCE_MS)
        status = page.locator(".viewer-status").inner_text()
        if "could not" in status or "less detail" in status:
            raise RuntimeError(status)
        if picture:
            page.screenshot(path=picture, timeout=PATIENCE_MS)
        return read_load(page)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tiles", type=int, default=16, help="along each side of the city (%(default)s)")
    parser.add_argument("--size", type=int, nargs=2, default=[1920, 1080], metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--pictures", type=Path, help="a folder in which to save each version's view")
    options = parser.parse_args()
    program = shutil.which("chromium") or sys.exit("there is no `chromium` on the PATH")
    spec = {"seed": 7, "grid": {"width": options.tiles, "length": options.tiles}, "output": {"profile": "web"}}
    loads = {}
    with scratch() as folder, sync_playwright() as playwright:
        versions = {RELEASE: os.environ | {"PYTHONPATH": str(install_release(folder))}, "this": dict(os.environ)}
        for name, environment in versions.items():
            subprocess.run(
                [sys.executable, "-c", _GENERATE, json.dumps(spec), folder / name], env=environment, check=True
            )
        view = street_view(folder / RELEASE)
        browser = playwright.chromium.launch(executable_path=program, args=SOFTWARE_WEBGL)
        for name, environment in versions.items():
            with viewing(str(folder / name), environment) as url:
                picture = options.pictures and options.pictures / f"{name}.png"
                loads[name] = measure(browser, f"{url}#{view}", options.size, picture)
        browser.close()
    return _report(loads[RELEASE], loads["this"])


def _report(then: Load, now: Load) -> int:
    """Returns 1 if a target is missed."""
    print(_ROW.format("Version", "draw calls", "triangles", "MB: buffers", "textures", "together"))
    rows = [(*load, load.bytes) for load in (then, now)]
    for name, (calls, triangles, *sizes) in zip((RELEASE, "this"), rows, strict=True):
        print(_ROW.format(name, f"{calls:,}", f"{triangles:,}", *(f"{size / 1e6:.1f}" for size in sizes)))
    print(_ROW.format("ratio", *(f"{new / old:.2f}" for old, new in zip(*rows, strict=True))))
    print(_ROW.format("at most", f"{MOST_CALLS:.2f}", "", "", "", f"{MOST_BYTES:.2f}"))
    return int(now.calls > MOST_CALLS * then.calls or now.bytes > MOST_BYTES * then.bytes)


if __name__ == "__main__":
    sys.exit(main())
