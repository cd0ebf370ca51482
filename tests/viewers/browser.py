"""Headless Chromium on the pages of examples/viewers."""

import io
import json
from typing import NamedTuple
from urllib.parse import urlencode

from PIL import Image

from tests.tools import ROOT, node_packages

_GO = "(to) => new Promise((heard) => ((onhashchange = () => heard()), (location.hash = to)))"
#: A viewer may pause for a frame between one tile and the next.
_IS_BUSY = """async () => {
  for (let frames = 0; frames < 5; frames++) {
    await new Promise(requestAnimationFrame);
    if (document.body.ariaBusy !== "false") return true;
  }
  return false;
}"""


class View(NamedTuple):
    """A camera's place and target, in city coordinates."""

    eye: tuple
    at: tuple

    @property
    def fragment(self):
        return urlencode({name: ",".join(map(str, point)) for name, point in self._asdict().items()})


def lay_out_pages(folder):
    """Put the pages and their libraries in a folder, as a user would have them."""
    for source in [*(ROOT / "examples" / "viewers").glob("*.html"), node_packages("cesium")]:
        (folder / source.name).symlink_to(source)


class Viewer:
    """A page of examples/viewers. Each step waits until it has loaded all that it wants, or has a fault."""

    def __init__(self, page):
        self.page = page
        #: The address of everything that the page has asked for.
        self.requests = []
        page.context.on("request", lambda request: self.requests.append(request.url))

    def open(self, name, tileset, view):
        self.page.goto(f"/{name}.html?{urlencode({'tileset': tileset})}#{view.fragment}")
        self._settle()

    def look(self, view):
        self.page.evaluate(_GO, view.fragment)
        self._settle()

    def screenshot(self):
        return Image.open(io.BytesIO(self.page.screenshot(style="body > pre { display: none }"))).convert("RGB")

    def pick(self, pixel):
        """What the page shows after a click there."""
        self.page.mouse.click(*pixel)
        text = self.page.locator("#picked").text_content()
        return json.loads(text) if text else None

    def _settle(self):
        while not self.page.faults and self.page.evaluate(_IS_BUSY):
            pass
        assert not self.page.faults, self.page.faults
