"""An export's peak memory and time, in every format and hierarchy, for a city and for one of ten times its area.

Each export runs in a fresh process, and its bytes are counted and discarded.
"""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import cityloom
from benchmarks.jobs import peak_bytes
from benchmarks.machine import scratch
from cityloom.exporters import FORMATS
from cityloom.exporters.request import ExportRequest
from cityloom.exporters.selection import export_files

_COLUMNS = "format", "by", "peak MB", "at 10×", "ratio", "MB written", "CPU s"
_ROW = "{:<8}{:<10}{:>9}{:>9}{:>8}{:>12}{:>8}"


class _Measured(NamedTuple):
    peak: int
    written: int
    seconds: float


def _export(result: Path, request: ExportRequest) -> _Measured | str:
    """Or why it is refused."""
    began = time.process_time()
    try:
        files = export_files(cityloom.open_result(result), request, "city")
        written = sum(len(piece) for _, pieces in files for piece in pieces)
    except cityloom.InputError as refusal:
        return str(refusal).splitlines()[0]
    return _Measured(peak_bytes(), written, time.process_time() - began)


def _afresh(result: Path, request: ExportRequest) -> _Measured | str:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_export, result, request).result()


def _row(request: ExportRequest, small: _Measured | str, large: _Measured | str) -> str:
    names = request.format, request.hierarchy or "-"
    if isinstance(small, str) or isinstance(large, str):
        peak = "" if isinstance(small, str) else round(small.peak / 1e6)
        return f"{_ROW.format(*names, peak, '', '', '', '').rstrip()}  {large}"
    peaks = round(small.peak / 1e6), round(large.peak / 1e6), f"{large.peak / small.peak:.2f}"
    return _ROW.format(*names, *peaks, round(large.written / 1e6), f"{large.seconds:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiles", type=int, default=3, help="in the smaller city, each a shard")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    options = parser.parse_args()
    with scratch() as folder:
        results = [folder / "small", folder / "large"]
        for result, length in zip(results, (1, 10), strict=True):
            grid = {"width": options.tiles, "length": length, "big_share": 0}
            cityloom.generate({"grid": grid, "output": {"profile": "web", "region_size": 60, "lods": False}}, result)
        print(_ROW.format(*_COLUMNS))
        for ending in options.formats:
            requests = (ExportRequest(ending, by=by) for by in (None, "building", "item"))
            for request in {one.hierarchy: one for one in requests}.values():
                print(_row(request, *(_afresh(result, request) for result in results)), flush=True)


if __name__ == "__main__":
    main()
