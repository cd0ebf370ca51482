"""What a job is compared with: the obvious way to make its leaves, and the least that storing its files can cost."""

import hashlib
import time
from pathlib import Path


def time_trimesh(boxes: int, file: Path) -> float:
    """Seconds to make a box for each leaf, join them, and hash and write one GLB. Nothing is derived."""
    # Imported here, since the processes whose memory is measured import this module too.
    import trimesh

    began = time.perf_counter()
    parts = []
    for number in range(boxes):
        parts.append(trimesh.creation.box(extents=(1, 1.5, 0.1)))
        parts[-1].apply_translation((number % 100, number // 100 * 1.5, 0))
    scene = trimesh.Scene(trimesh.util.concatenate(parts))
    _store(scene.export(file_type="glb"), file)  # type: ignore[no-untyped-call]
    return time.perf_counter() - began


def time_floor(result: Path, folder: Path) -> float:
    """Seconds to hash a result's files and write them into a new folder, once each is in memory."""
    folder.mkdir()
    seconds = 0.0
    for number, path in enumerate(path for path in result.rglob("*") if path.is_file()):
        data = path.read_bytes()
        began = time.perf_counter()
        _store(data, folder / str(number))
        seconds += time.perf_counter() - began
    return seconds


def _store(data: bytes, file: Path) -> None:
    hashlib.sha256(data).digest()
    file.write_bytes(data)
