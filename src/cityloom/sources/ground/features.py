"""The features that rules are asked for: a surface, a piece of a street, a tree, a lamp or a bridge's pier."""

from collections.abc import Iterator

import numpy as np
import shapely

from cityloom.base.roles import ROLE, Role
from cityloom.engine.ground import CELL, COVERS, GroundFeature, Patch
from cityloom.engine.values import Value
from cityloom.geometry.floors import Floors
from cityloom.geometry.indices import Rows
from cityloom.geometry.proximity import lengths
from cityloom.sources.ground import field
from cityloom.sources.ground.covers import AREAS
from cityloom.sources.ground.layout import Owner
from cityloom.sources.ground.maps import Mode, Tags
from cityloom.sources.ground.shares import RIM, CellShare
from cityloom.sources.ground.spans import DECK

_PIECES = {Mode.ROAD: "road", Mode.PATH: "footpath", Mode.STEPS: "flight", Mode.RAIL: "track", Mode.TRAM: "track"}
#: A pier stands under every so many pieces, where the deck is at least this many metres up, and not on these.
_PIER_EVERY, _LEAST_PIER = 3, 1.5
_NO_PIERS = [COVERS.index(kind) for kind in ("carriageway", "railway", "path", "steps", "plot")]
_EAST = (1.0, 0.0)
Named = Iterator[tuple[str, GroundFeature]]


def surface(share: CellShare, tier: int, owner: Owner, patch: Patch) -> GroundFeature:
    """A mapped area's shape is its smallest rectangle, so that a pitch's lines agree in all the cells that it is in."""
    area, (x, y, z), (width, height, depth) = owner.area, patch.corner, patch.size
    source_id, tags = (area.id, area.tags) if area else _way_on(share, tier)
    attributes: dict[str, Value] = {
        "source_id": source_id,
        "kind": area.kind if area else owner.kind,
        "surface": owner.paving,
        ROLE: Role.GROUND.word,
    }
    name = f"{tier}/{owner.paving}/{area.id}" if area else f"{tier}/{owner.paving}/{share.place}"
    found = GroundFeature(
        name, (x + width / 2, y, z + depth / 2), _EAST, (width, 0.0, depth), attributes, tags, tier, None, patch
    )
    if owner.kind not in AREAS.values():
        return found._replace(size=(width, height * (owner.kind in ("bridge", "tunnel")), depth))
    outline = area.outline if area else shapely.box(x, z, x + width, z + depth)
    is_cut = np.isin(outline.bounds, (-4 * RIM, CELL + 4 * RIM)).any()
    corners = shapely.get_coordinates(outline.envelope if is_cut else shapely.oriented_envelope(outline))[:4]
    sides = np.diff(corners[:3], axis=0)
    (long, short), middle = sides[np.argsort(-lengths(sides), kind="stable")], corners.mean(axis=0)
    heading, size = tuple((long / lengths(long)).tolist()), (float(lengths(long)), 0.0, float(lengths(short)))
    name += f"/{share.place}" if is_cut else ""
    return found._replace(name=name, centre=(middle[0], y, middle[1]), heading=heading, size=size, outline=outline)


def _way_on(share: CellShare, tier: int) -> tuple[str, Tags]:
    """The widest way of a tier of bridges or tunnels."""
    own = share.pieces[(share.pieces["tier"] == tier) & (tier != 0)]
    street = share.streets[own["way"][own["half"].argmax()]] if len(own) else None
    return (street.id, street.tags) if street else ("", {})


def pieces(share: CellShare) -> Named:
    found = share.pieces
    step, middles = found["end"] - found["begin"], (found["begin"] + found["end"]) / 2
    shapes = zip(middles.tolist(), (step / lengths(step)[:, None]).tolist(), lengths(step).tolist(), strict=True)
    names = "height", "half", "pavements", "way", "place", "tier", "at_junction", "has_lamps", "crosses"
    for ((x, z), heading, length), row in zip(
        shapes, zip(*(found[name].tolist() for name in names), strict=True), strict=True
    ):
        height, half, (left, right), way, place, tier, at_junction, has_lamps, crosses = row
        street = share.streets[way]
        attributes = street.attributes | {
            "place": float(place),
            "pavement_left": left,
            "pavement_right": right,
            "at_junction": at_junction,
            "has_lamps": has_lamps,
            "is_bridge": tier > 0,
            "is_tunnel": tier < 0,
        }
        name = f"{street.id}/{x + share.place[0] * CELL:.1f}/{z + share.place[1] * CELL:.1f}"
        feature = GroundFeature(name, (x, height, z), heading, (length, 0.0, 2 * half), attributes, street.tags, tier)
        yield "crossing" if crosses else _PIECES[Mode(street.mode)], feature


def spots(share: CellShare, floors: Floors, covers: Rows) -> Named:
    """One that would stand in a road, a building or water is left out. A lamp faces the nearest road."""
    places = np.array([(spot.x, spot.z) for spot in share.spots]).reshape(-1, 2)
    under = floors.under(places, np.zeros(len(places), np.intp))
    stands = (under >= 0) & ~np.isin(covers[under], [COVERS.index(kind) for kind in ("carriageway", "plot", "water")])
    roads = share.segments[share.segments["mode"] <= Mode.PATH]
    middles = (roads["begin"] + roads["end"]) / 2
    for row, height in zip(np.flatnonzero(stands), floors.heights(places[stands], under[stands]).tolist(), strict=True):
        spot, heading = share.spots[row], _EAST
        if spot.kind == "lamp" and len(roads):
            road = (lengths(middles - places[row]) - 3 * roads["half"]).argmin()
            step = roads["end"][road] - roads["begin"][road]
            step *= 1 if (middles[road] - places[row]) @ (step[::-1] * (-1, 1)) > 0 else -1
            heading = tuple((step / lengths(step)).tolist())
        yield (
            spot.kind,
            GroundFeature(
                spot.id, (spot.x, height, spot.z), heading, (1.0, 0.0, 1.0), {"source_id": spot.id}, spot.tags
            ),
        )


def piers(share: CellShare, floors: Floors, covers: Rows) -> Named:
    """Each is a wall across its deck, from below the ground up into the deck."""
    found = share.pieces[
        (share.pieces["tier"] > 0) & (share.pieces["place"] % _PIER_EVERY == 1) & ~share.pieces["crosses"]
    ]
    middles, step = (found["begin"] + found["end"]) / 2, found["end"] - found["begin"]
    for piece, middle, heading in zip(found, middles, step / lengths(step)[:, None], strict=True):
        half = max(0.25, 0.55 * float(field.reach(piece[None])[0]) - 0.5)
        samples = middle + np.array([[0], [-half], [half]]) * heading[::-1] * (-1, 1)
        under = np.array([floors.under(samples, np.full(3, tier)) for tier in range(piece["tier"] + 1)])
        if (
            min(under[0, 0], under[-1, 0]) < 0
            or (under[1:-1] >= 0).any()
            or np.isin(covers[under[0][under[0] >= 0]], _NO_PIERS).any()
        ):
            continue
        foot = floors.heights(samples[under[0] >= 0], under[0][under[0] >= 0]).min()
        if (top := floors.heights(samples[:1], under[-1, :1])[0] - DECK) - foot >= _LEAST_PIER:
            street, size = share.streets[piece["way"]], (min(1.2, 2 * half), top - foot + 1.2, 2 * half)
            name, centre = f"{street.id}/{piece['place']}", (middle[0], foot - 1, middle[1])
            yield (
                "pier",
                GroundFeature(name, centre, tuple(heading.tolist()), size, {"source_id": street.id}, street.tags),
            )
