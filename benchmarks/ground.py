"""The CPU time and memory of streets and ground, in jobs whose buildings draw nothing.

With no `--osm`, it compares a town of copies of the riverside example with one of ten times its area.
"""

import argparse
import copy
import resource
import time
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cityloom
from benchmarks.jobs import EXAMPLES, in_a_fresh_process, peak_bytes, peak_bytes_of_children
from benchmarks.machine import scratch, use_one_core
from cityloom.base.limits import CELL_METRES
from cityloom.spec.files import resolve_spec

_NO_BUILDINGS = {
    "name": "bare.py",
    "source": 'from cityloom.rules import rule\n@rule("Footprint")\ndef bare(s): pass\n',
}
_ROW = "{:<16}{:>8}{:>10}{:>10}{:>10}{:>12}{:>12}"
#: More than any id in the example.
_IDS = 100_000


class Cost(NamedTuple):
    square_km: float
    survey_seconds: float
    other_seconds: float
    survey_bytes: int
    #: Of the process that builds every shard, and finishes.
    worker_bytes: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--osm", action="append", nargs="+", metavar="FILE", help="an extract, and its terrain if any")
    options = parser.parse_args()
    use_one_core()
    print(_ROW.format("", "km²", "survey s", "rest s", "s a km²", "survey MB", "worker MB"))
    with scratch() as folder:
        towns = options.osm or [[_repeated(folder, 2, 3)], [_repeated(folder, 7, 11)]]
        for extract, *terrain in ([str(Path(path).resolve()) for path in town] for town in towns):
            table = {"grammars": [_NO_BUILDINGS], "osm": {"path": extract}, "output": {"profile": "web"}}
            table |= {"terrain": {"path": terrain}} if terrain else {}
            area, survey, rest, *peaks = in_a_fresh_process(_cost, table)
            figures = (f"{value:.1f}" for value in (area, survey, rest, (survey + rest) / area))
            print(_ROW.format(Path(extract).name, *figures, *(round(peak / 1e6) for peak in peaks)), flush=True)


def _cost(table: dict[str, object]) -> Cost:
    with scratch() as folder:
        began = time.process_time()
        cityloom.generate(resolve_spec(table, folder), folder, 1)
        seconds, peak = time.process_time() - began, peak_bytes()
        cells = sum(1 for _ in cityloom.open_result(folder).nodes(name="Ground"))
    child = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(cells * CELL_METRES**2 / 1e6, child.ru_utime + child.ru_stime, seconds, peak_bytes_of_children(), peak)


def _repeated(folder: Path, rows: int, columns: int) -> Path:
    town, path = ET.parse(EXAMPLES / "riverside.osm").getroot(), folder / f"{rows}x{columns}.osm"
    copies = ET.Element("osm", version="0.6")
    copies.extend(_copies(town, rows, columns))
    ET.ElementTree(copies).write(path)
    return path


def _copies(town: ET.Element, rows: int, columns: int) -> Iterator[ET.Element]:
    degrees = {key: [float(node.attrib[key]) for node in town.iter("node")] for key in ("lat", "lon")}
    for number in range(rows * columns):
        steps = dict(zip(degrees, divmod(number, columns), strict=True))
        shift = {key: steps[key] * (max(values) - min(values)) for key, values in degrees.items()}
        for element in (copy.deepcopy(one) for one in town if "id" in one.attrib):
            for part in element.iter():
                for key in part.attrib.keys() & {"id", "ref"}:
                    part.set(key, str(int(part.attrib[key]) + number * _IDS))
                for key in part.attrib.keys() & shift.keys():
                    part.set(key, f"{float(part.attrib[key]) + shift[key]:.7f}")
            yield element


if __name__ == "__main__":
    main()
