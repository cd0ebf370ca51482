"""Headless Chromium on the pages of examples/viewers, and a loopback server for them and for results."""

import base64
import io
import json
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from PIL import Image

from tests.servers import HOST
from tests.tools import NODE_SCRIPTS, ROOT, find_program, node_command


class PageError(AssertionError):
    """A page logged an error, threw one, or asked another server for something."""


class View(NamedTuple):
    """A camera's place and target, in city coordinates."""

    eye: tuple
    at: tuple

    @property
    def fragment(self):
        return urlencode({name: ",".join(map(str, point)) for name, point in self._asdict().items()})


@contextmanager
def serve(folder):
    """Serve a folder in which the pages and their libraries lie as a user would have them. Gives its address."""
    for source in [*(ROOT / "examples" / "viewers").glob("*.html"), NODE_SCRIPTS / "node_modules"]:
        (folder / source.name).symlink_to(source)

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *request):
            super().__init__(*request, directory=folder)

        def log_message(self, *message):
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()


class Browser:
    """One page at a time. Every step raises PageError for whatever has gone wrong in it since the step before."""

    def __init__(self):
        chromium = find_program("chromium", "run `make tools`, or install Chromium")
        command = [*node_command("browse.mjs", "playwright-core"), chromium]
        self._driver = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        #: The address of everything that the page has asked for.
        self.requests = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        try:
            self._driver.communicate(timeout=20)
        finally:
            self._driver.kill()

    def open(self, page, tileset, view, size, other_origins=()):
        """Open a page on a tileset, from a view or else the page's own, and wait until it has loaded all it wants."""
        self.requests = []
        origin = "{0.scheme}://{0.netloc}".format(urlsplit(page))
        url = f"{page}?{urlencode({'tileset': tileset})}#{view.fragment if view else ''}"
        self._do("open", url, [origin, *other_origins], *size)
        self._do("settle")

    def look(self, view):
        self._do("go", view.fragment)
        self._do("settle")

    def screenshot(self):
        return Image.open(io.BytesIO(base64.b64decode(self._do("screenshot")))).convert("RGB")

    def pick(self, pixel):
        """What the page shows after a click there."""
        self._do("click", *pixel)
        text = self.evaluate("document.getElementById('picked').textContent")
        return json.loads(text) if text else None

    def evaluate(self, expression):
        return self._do("evaluate", expression)

    def _do(self, *action):
        print(json.dumps(action), file=self._driver.stdin, flush=True)
        line = self._driver.stdout.readline()
        assert line, "the browser's driver has ended"
        answer = json.loads(line)
        self.requests += answer["requests"]
        if answer["errors"]:
            raise PageError("\n".join(answer["errors"]))
        return answer["value"]
