"""Tells whether a test's result really has GPU instances."""

from collections import Counter

import cityloom
from cityloom.encode.glb import read_document
from cityloom.encode.web import INSTANCING


def instances_in(folder):
    """How many the full-detail exteriors have, by their nodes' names."""
    counts = Counter()
    for shard in cityloom.open_result(folder).manifest.shards:
        document = read_document((folder / shard.files[0].path).read_bytes())
        for node in document["nodes"]:
            if found := node.get("extensions", {}).get(INSTANCING):
                counts[node["name"]] += document["accessors"][found["attributes"]["TRANSLATION"]]["count"]
    return counts
