"""`view`: a result in the browser."""

import sys
import threading
from contextlib import suppress
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def view(
    result: Annotated[str, typer.Argument(help="A result's folder, or s3://bucket/prefix.")],
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The port to listen on.  [default: a free one]")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Show a result in the browser, until Ctrl-C. Needs no service."""
    import webbrowser

    from cityloom.api.viewing import run_view

    def ready(address: str) -> None:
        print(address, flush=True)
        print(f"Showing {result}. Reload the page after generating again; Ctrl-C stops.", file=sys.stderr)
        if not no_browser:
            # Some browsers' commands return only when their window closes.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    # uvicorn raises the signal again once it has stopped.
    with suppress(KeyboardInterrupt):
        run_view(result, port or 0, ready)
