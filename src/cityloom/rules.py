"""The names that grammar files import.

cityloom interprets a grammar and never runs it as Python. These declarations let editors and type checkers
understand one, and cityloom checks each call against them. Lengths are metres and angles are degrees.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypeVar

from cityloom.assets.material import Material

__all__ = [
    "Axis",
    "Cover",
    "Face",
    "Font",
    "Joint",
    "Material",
    "Model",
    "Programme",
    "Shape",
    "Size",
    "Space",
    "Vector",
    "acos",
    "asin",
    "atan2",
    "ceil",
    "clamp",
    "cos",
    "exp",
    "flex",
    "floor",
    "font",
    "hinge",
    "hypot",
    "lane",
    "lerp",
    "log",
    "material",
    "model",
    "param",
    "programme",
    "rel",
    "rule",
    "sin",
    "slide",
    "space",
    "sqrt",
    "tan",
]

Axis = Literal["x", "y", "z"]
Face = Literal["front", "right", "back", "left", "top", "bottom"]
#: What real ground can be covered with.
Cover = Literal[
    "terrain", "water", "park", "wood", "scrub", "grass", "field", "sand", "pitch", "playground", "car_park", "square",
    "yard", "carriageway", "pavement", "path", "steps", "railway", "plot", "kerb", "plinth", "wall", "bank", "bridge",
    "tunnel",
]  # fmt: skip
_Item = TypeVar("_Item")
_Param = TypeVar("_Param", bool, int, float, str)
_Rule = TypeVar("_Rule", bound=Callable[..., None])
_INTERPRETED = "cityloom interprets grammars; Python cannot run one. Try 'cityloom check' or 'cityloom generate'."


class Vector(NamedTuple):
    """Three numbers, one for each axis."""

    x: float
    y: float
    z: float


class Size(NamedTuple):
    """A size that is not a plain length. `flex` and `rel` make one."""

    weight: float
    fraction: float


class Model(Protocol):
    """A user's model. `model` reads one."""

    @property
    def size(self) -> Vector:
        """The size of the box around it."""

    @property
    def corner(self) -> Vector:
        """That box's lowest corner, from the model's pivot."""

    @property
    def tile_size(self) -> Vector:
        """Its size without what overhangs its ground, such as the crowns of a tile's trees."""

    @property
    def has_unit(self) -> bool:
        """Whether `unit` or the file names its unit."""

    @property
    def surface(self) -> float:
        """The height above its pivot at which things would stand on the middle of it, such as a tile's pavement."""


class Font(Protocol):
    """A typeface for `text`. `font` reads one."""


class Joint(Protocol):
    """How a node moves against its parent. `hinge` and `slide` make one, for a goal's attribute `joint`."""


class Space(Protocol):
    """A kind of room or suite in a programme. `space` declares one."""


class Programme(Protocol):
    """The rooms that a building needs. `programme` declares one."""


class Shape(Protocol):
    """A box with its own axes. Its origin is its lowest corner, and its front is its +z.

    It is flat when exactly one size is zero. Operations return new shapes and never change their own. A shape
    that is cut down to nothing derives nothing.
    """

    @property
    def size(self) -> Vector:
        """The size along each of the shape's own axes."""

    @property
    def index(self) -> int:
        """The place, from 0, among the siblings of the `repeat`, `sides` or the like that last made this shape."""

    @property
    def count(self) -> int:
        """How many such siblings there are."""

    @property
    def center(self) -> Vector:
        """The centre, in city coordinates."""

    @property
    def pitch(self) -> float:
        """How far a flat shape, or a solid's front, is tilted: 0 for a lot, 90 for a wall, 180 for a ceiling."""

    @property
    def exists(self) -> bool:
        """False if the shape was cut down to nothing, or if `put` found no place for it."""

    def __bool__(self) -> bool:
        """As a condition, a shape is true if it exists."""

    @property
    def has_interior(self) -> bool:
        """Whether the shape is part of a body that `plan` gave an inside."""

    @property
    def has_outline(self) -> bool:
        """Whether it does not fill its box, as with an L, a gable or most footprints."""

    @property
    def area(self) -> float:
        """The square metres within its outline; of a plain box, its base."""

    @property
    def corner_left(self) -> float:
        """The inner angle at a wall's left end: 90 on a box. It is 180 for a part that stops short of that end."""

    @property
    def corner_right(self) -> float:
        """The same at its right end."""

    @property
    def faces(self) -> Literal["street", "side", "back", "courtyard", ""]:
        """What a wall, or anything made from one, faces: "street", "side", "back" or "courtyard"; else ""."""

    @property
    def roof_part(self) -> Literal["slope", "wall", "fascia", "soffit", ""]:
        """For a face from `roof`, or a part of one: "slope", "wall", "fascia" or "soffit"; else ""."""

    @property
    def wants_interior(self) -> bool:
        """Whether the spec asks for an interior where this shape stands."""

    @property
    def is_shared(self) -> bool:
        """Whether a neighbouring footprint stands against any part of this wall, or of a solid's front."""

    def tag(self, name: str, default: _Param) -> _Param:
        """A property of its footprint, street or area, as the same kind of value as `default`, or else that."""

    # Adding to the parse tree

    def goal(self, name: str, /, **attributes: object) -> None:
        """Ask for a goal on this shape. Attributes pass down the tree, to rules that have them as parameters."""

    def defer(self, **attributes: object) -> None:
        """Hand this node to the rule that would have had it without this grammar, with these attributes set on it.

        The node keeps its id and its random values, so nothing changes but what the attributes change.
        """

    def mark(self, name: str, /, **attributes: object) -> None:
        """Make a named node with no geometry: a spawn point, a light, a trigger."""

    def body(self, label: str, mass: float, moves: bool = False) -> None:
        """Say that this rule's node is a thing: its class, such as "chair", its kilograms, and whether it lies loose.

        The mass is without that of the things below it, such as its drawers.
        """

    def fill(
        self,
        material: Material,
        uv: Literal["metres", "fit"] = "metres",
        scale: float | Sequence[float] | None = None,
        offset: Sequence[float] | None = None,
        cell: Sequence[int] | None = None,
    ) -> None:
        """Draw this shape: a box or prism, or where it is flat one face, seen from its outer side.

        Its texture repeats by the metre, or is fitted once over each face. `scale` repeats it so many times as often,
        and `offset` moves it right and up, in textures. `cell` fits one picture of an atlas: (column, row, columns,
        rows), counted from its top left.
        """

    def sweep(
        self, profile: Sequence[Sequence[float]], material: Material, party: bool | Sequence[bool] = False
    ) -> None:
        """Run a cross-section of (out, up) points round the top edge, mitred at the corners; on a wall, along its top.

        It leaves out party walls: those that neighbours share, or those of the front, right, back and left.
        """

    def draw(
        self,
        primitive: Literal["box", "quad", "cylinder", "cone", "sphere", "wedge"],
        material: Material,
        segments: int = 12,
    ) -> None:
        """Stretch a primitive over this shape's box, or as far as its outline lets it.

        A cylinder and a cone stand along y, with `segments` faces round; a cylinder on a flat shape is a disc. A
        wedge rises from the front to the back. A quad on a solid is its front.
        """

    def text(self, text: str, material: Material, font: Font | None = None) -> None:
        """Letter a flat shape, or a solid's front: centred, and as large as fits."""

    def place(self, model: Model, fit: Literal["stretch", "inside", "own", "tile"] = "inside") -> None:
        """Stand a model here, under a node named `Model`.

        "stretch" fills the box. "inside" scales it evenly to fit, centred on the base. Both ignore a size that is
        zero. "own" keeps its size, and puts its pivot at the centre of the base; in a place from `put` or `rows`, it
        then slides as far as it must to stand inside. "tile" stretches its ground to the shape, and lets the rest
        overhang.
        """

    def note(self, message: str) -> None:
        """Log a note in the result, with a count of the shapes that raised it."""

    def warn(self, message: str) -> None:
        """Log a warning in the result, with a count of the shapes that raised it."""

    def report(self, name: str, value: float = 1) -> None:
        """Add a number to a sum over the whole city, which the manifest gives with a count of the shapes."""

    # Sizing and placing

    def resize(
        self, x: float | Size | None = None, y: float | Size | None = None, z: float | Size | None = None
    ) -> "Shape":
        """A new size about the same centre; in y, from the same base."""

    def inset(self, d: float) -> "Shape":
        """Move every edge of a flat shape, or every side of a solid, inward by `d`; outward if `d` is negative."""

    def setback(
        self,
        front: float | Size = 0,
        right: float | Size = 0,
        back: float | Size = 0,
        left: float | Size = 0,
        top: float | Size = 0,
        bottom: float | Size = 0,
    ) -> "Shape":
        """Move each named face inward, or outward by a negative distance."""

    def strip(self, face: Face, d: float | Size) -> "Shape":
        """The part within `d` of a face, which `setback` would cut off. It keeps this shape's axes."""

    def extrude(self, d: float) -> "Shape":
        """Grow a flat shape along its normal. A solid's base is extruded."""

    def move(self, x: float | Size = 0, y: float | Size = 0, z: float | Size = 0) -> "Shape":
        """Shift the shape along its own axes."""

    def rotate(self, axis: Axis, degrees: float, pivot: Literal["center", "base", "origin"] = "center") -> "Shape":
        """Swing the shape about one of its own axes, anticlockwise as seen from that axis's tip."""

    def turn(self, quarters: int) -> "Shape":
        """The same box, facing another way: after one quarter its front is what was its right side."""

    def align(self, other: "Shape", x: float | None = None, y: float | None = None, z: float | None = None) -> "Shape":
        """Slide along each named axis to a place in `other`: 0 is its low end, 0.5 its middle, 1 its high end."""

    def upright(self) -> "Shape":
        """The box around this shape that has y straight up, and x as near to this shape's as that allows."""

    # Faces and parts

    def sides(self) -> Sequence["Shape"]:
        """The walls that face front, right, back and left. On each, x runs along the wall, y up and z outward.

        An outline has one on each edge, its courtyards' included.
        """

    def top(self) -> "Shape":
        """The upper face, which lies like a lot."""

    def face(self, name: Face) -> "Shape":
        """A side as `sides` gives it, the top, or the bottom, a lot upside down. Of an outline, the nearest one."""

    def split(self, axis: Axis, *sizes: float | Size) -> Sequence["Shape"]:
        """A child for each size: metres, `rel`, or `flex` for a share of the rest. What does not fit is cut short."""

    def repeat(self, axis: Axis, size: float | Size, gap: float = 0) -> Sequence["Shape"]:
        """As many equal children as come nearest to `size`, and at least one, with exactly `gap` between them."""

    def pattern(self, axis: Axis, *sizes: float) -> Sequence[Sequence["Shape"]]:
        """Repeat a group of sizes, stretched alike to fit: `for pier, window in wall.pattern("x", 0.5, 2)`."""

    def scatter(self, count: int, size: float) -> Sequence["Shape"]:
        """Up to `count` squares at random on a flat shape or a solid's top. None overlaps another, or the edge."""

    # Masses and roofs

    def l_shape(self, width: float | Size, depth: float | Size | None = None) -> "Shape":
        """Keep a wing `width` wide along the left, and one `depth` deep (by default the same) along the front."""

    def u_shape(self, width: float | Size, depth: float | Size | None = None) -> "Shape":
        """Keep wings `width` wide along the left and the right, and one `depth` deep along the front."""

    def courtyard(self, width: float | Size, depth: float | Size | None = None) -> "Shape":
        """Keep wings `width` wide along the left and the right, and `depth` deep along the front and the back.

        Of an outline, it keeps a rim `width` wide along every edge.
        """

    def outline(self, points: Sequence[Sequence[float]]) -> "Shape":
        """The polygon through points (u, v), each from 0 to 1 across the box: along x and z, or on a wall x and y."""

    def ellipse(self, segments: int = 32) -> "Shape":
        """The ellipse that fills a flat shape or a solid's plan: a round tower, or a round window."""

    def arch(self, rise: float | Size | None = None, pointed: bool = False, segments: int = 12) -> "Shape":
        """The shape with a curved top, `rise` high: by default a half circle, or an equilateral pointed arch."""

    def outside(self) -> "Shape":
        """The rest of its box, such as the wall round an arch; nothing if it has no outline."""

    def box(self) -> "Shape":
        """Its whole box, without the outline."""

    def inner_box(self) -> "Shape":
        """A large box inside its outline, along its own axes."""

    def wings(self) -> Sequence["Shape"]:
        """An L, a U or a courtyard as boxes that do not overlap, each facing outward; any other shape as itself."""

    def roof(
        self,
        kind: Literal["gable", "hip", "shed", "flat", "mansard", "gambrel", "pyramid", "dome"],
        pitch: float = 35,
        overhang: float = 0,
        ridge: Literal["x", "z"] | None = None,
        height: float | None = None,
        party: bool | Sequence[bool] = False,
        thickness: float = 0,
        steep: float = 70,
        knee: float = 2.8,
    ) -> Sequence["Shape"]:
        """The faces of a roof that follows the top: its slopes, and the upright walls under them, whose `pitch` is 90.

        On a slope, x runs along the eaves, y up the slope and z outward. A gable's ridge, or a shed's high edge,
        runs along `ridge`, or else the longer side. `height`, that of the highest point, overrules `pitch`. Party
        walls are as in `sweep`, and stand upright. A `thickness` adds fascias and soffits. A mansard or a gambrel
        rises at `steep` degrees as high as `knee`, and from there at `pitch`.
        """

    # Real ground

    def features(
        self,
        kind: Cover | Literal["road", "footpath", "flight", "track", "crossing", "tree", "lamp", "pier", "basement"],
        goal: str,
    ) -> None:
        """Ask for a goal on each feature of a kind in this shape's cell of real ground.

        A feature that covers the ground is drawn, slopes and all, by `fill` on the shape that its rule is given.
        """

    def on_ground(self, on: Cover | None = None, lean: bool = False) -> "Shape":
        """The shape moved up or down until the middle of its base is on the ground. With `lean` it tilts as that does.

        It is nothing if the ground there has another cover than `on`, or lies in another cell, which gets it instead.
        Where there is no real ground, the shape stays as it is.
        """

    def drape(self, material: Material, on: Cover | None = None, lift: float = 0.02) -> None:
        """Paint this shape's plan onto the ground, `lift` above it: where that has the cover `on`, or else anywhere.

        Where there is no real ground, it paints the shape's base.
        """

    # Interiors

    def plan(
        self,
        use: Literal["house", "flats", "office"],
        columns: int | None = None,
        rows: int | None = None,
        storeys: int = 1,
        entrance: "int | Shape | None" = None,
        blank: Sequence[bool] = (),
        setbacks: Sequence[int] = (),
        shop: bool = False,
        lift: bool = False,
        bedrooms: int = 0,
        well: float = 2.8,
        wall: float = 0.24,
        play: float = 0,
        entrance_width: float = 1.3,
        needs: Mapping[str, Sequence[float]] | None = None,
        programme: Programme | None = None,
        bay: float = 3.2,
        stairs: Literal["u", "straight", "l", "any"] = "u",
        balconies: bool = False,
        jetty: float = 0,
    ) -> "Shape":
        """Plan the inside of this solid, if the spec asks for one here. Shapes made from the result share the plan.

        Its rooms are those of `programme`, or else of its `use`. With `columns` and `rows`, inner walls stand between
        so many equal bays, or up to `play` aside; without them, draw each outer wall by its `bays`. `entrance` is a
        bay of the front, from the left, or a part of any wall. `blank` says which of the front, right, back and left
        have no windows. At each level in `setbacks` the body steps in by a bay all round. `well` is the depth of U
        stairs and of the lift's shaft, and `wall` the outer walls' thickness. `needs` gives, for a room type, the
        width, height and depth of an item that `put` must find a place for there.
        """

    def bays(self, count: int) -> Sequence[tuple["Shape", str]]:
        """A wall of one storey as bays, each with its use: `for bay, use in wall.bays(4)`.

        With no plan, they are `count` equal ones whose use is "". With one, each lies before one room, and is for a
        "window", a "shop" front, the "entrance", a "shop_door" or a "balcony"; or is "", and has no interior.
        """

    def rooms(self, goal: str) -> None:
        """Ask for a goal on the clear space of each room of the planned storey that this shape's centre is in.

        It gets the attributes `room_type`, `room_number`, `room_index`, `home`, `suite`, `has_lift`, `stair_form`,
        `floors_below`, `floors_above` and `layer`.
        """

    def stairwell(self) -> tuple["Shape", "Shape", "Shape"]:
        """The well of this shape's room, for its stairs or its lift, and the landings at its foot and at its head.

        Each is nothing if the room has none. A room with no well is all foot.
        """

    def walls(self) -> Sequence["Shape"]:
        """The faces of this shape's room where no bay has an opening, cut at its doorways, and looking inward."""

    def doorway(self, goal: str, leaf: str) -> None:
        """Ask for a goal on each gap through which this shape's room is entered, and another on its open leaf.

        Both face into the room, and get the attributes `from_room`, `to_room`, `from_type` and `way`. That is "door",
        "arch", or "open" where there is no wall at all. Only a door has a leaf.
        """

    def put(
        self,
        width: float,
        height: float,
        depth: float,
        at: Literal["end", "middle", "open"] = "end",
        least: float | None = None,
        step: float = 0.05,
        near: "Shape | None" = None,
        opposite: "Shape | None" = None,
        beside: "Shape | None" = None,
        before: "Shape | None" = None,
        gap: float = 0.4,
    ) -> "Shape":
        """A box on the floor of this shape's room, with a lane to its front; nothing if there is no such place.

        It stands against a wall, for choice at the "end" or the "middle" of a free stretch, or in the "open" with a
        lane all round. Against a wall it is as wide as fits, from `least` up by steps. It can be drawn `near` a
        shape. It can be made to stand `opposite` an item, right `beside` one, or free and `gap` `before` one, facing
        it. A box over 1.2 m high keeps away from windows.
        """

    def rows(self, width: float, depth: float) -> Sequence["Shape"]:
        """Fill this shape's room with as many lots as fit in rows around its furniture, each facing an aisle."""

    def near_window(self, d: float) -> bool:
        """Whether this shape is within `d` of a wall of its room that has windows."""

    # Randomness

    def uniform(self, a: float, b: float) -> float:
        """A random number from `a` to `b`."""

    def randint(self, a: int, b: int) -> int:
        """A random whole number from `a` to `b`, both included."""

    def chance(self, p: float) -> bool:
        """True with probability `p`."""

    def choice(self, options: Sequence[_Item], weights: Sequence[float] | None = None) -> _Item:
        """One of the options at random: all equally likely, unless each is given a weight."""

    def picked(self, name: str = "") -> bool:
        """True for exactly one of this shape's existing siblings, whenever asked. Each name is a draw of its own."""

    def noise(self, scale: float, name: str = "") -> float:
        """Smooth noise from 0 to 1 over the city, with features `scale` across. Each name is a field of its own."""


def rule(
    goal: str,
    weight: float = 1,
    when: Callable[..., object] | None = None,
    variants: int | None = None,
    drawn_at: Sequence[float] | None = None,
) -> Callable[[_Rule], _Rule]:
    """Declare one way to fulfil a goal. `when` takes the shape and, by name, attributes.

    With `variants`, it runs only so many times for each size and set of attributes, and all such shapes share what it
    draws. With `drawn_at` too, it runs at that one size, and each copy is scaled evenly to fit its shape.
    """
    return lambda function: function


def param(name: str, default: _Param, low: float | None = None, high: float | None = None) -> _Param:
    """A value that a spec's `[params]` can set; if it is a number, only from `low` to `high`."""
    return default


def flex(weight: float = 1) -> Size:
    """In a `split`, a share of what the other sizes leave."""
    return Size(weight, 0)


def rel(fraction: float) -> Size:
    """A fraction of the shape's own size along the axis in question."""
    return Size(0, fraction)


def hinge(
    edge: Face | Axis, low: float, high: float, toward: Face | None = None, x: float = 0, y: float = 0, z: float = 0
) -> Joint:
    """A hinge, as in `s.goal("Leaf", joint=hinge("left", 0, 110))`. Its limits are degrees from the pose that is drawn.

    It lies where the faces `edge` and `toward` meet, and opens toward the second: by default the front, or the top if
    `edge` is the front or the back. An axis runs through the centre, and turns anticlockwise. `x`, `y` and `z` shift
    the hinge by metres.
    """
    raise NotImplementedError(_INTERPRETED)


def slide(toward: Face, low: float, high: float) -> Joint:
    """A slide, as in `s.goal("Tray", joint=slide("front", 0, 0.3))`. Its limits are metres from where it is drawn."""
    raise NotImplementedError(_INTERPRETED)


def material(
    name: str,
    color: str | None = None,
    metallic: float = 0,
    roughness: float = 0.8,
    opacity: float = 1,
    emissive: str = "#000000",
    texture: str | None = None,
    normal_texture: str | None = None,
    texture_size: float = 1,
) -> Material:
    """A named PBR material. Colours are sRGB, as "#rrggbb" or "#rgb", and the three shares run from 0 to 1.

    A texture is an image file in the grammar's folder, or "brick", "wood", "tile", "shingle" or "paving". It repeats
    every `texture_size` metres, and `color` multiplies it. `color` is light grey by default, and white with a texture.
    """
    return Material(name, color or "#cccccc", metallic, roughness, opacity, emissive, texture_size=texture_size)


def model(
    path: str,
    simpler: Sequence[str] = (),
    unit: Literal["auto", "m", "cm", "mm", "in", "ft", "yd"] = "auto",
    up: Literal["auto", "y", "z"] = "auto",
    pivot: Literal["auto", "file", "base"] = "auto",
) -> Model:
    """A glTF, GLB, OBJ or STL file in the grammar's folder, with any stand-ins for it at a distance, the nearest first.

    `unit` is the file's: by default the one that it declares, or else the metre. `up` is its upward axis: by
    default y, with a warning if it seems to be z. The pivot is the file's origin or the middle of the model's base: by
    default the origin, unless that is far from the model.
    """
    raise RuntimeError(_INTERPRETED)


def font(path: str) -> Font:
    """A TrueType, OpenType or WOFF file in the grammar's folder."""
    raise RuntimeError(_INTERPRETED)


def space(
    name: str,
    area: Sequence[float],
    count: int | Sequence[int] | None = None,
    width: float = 0,
    daylight: bool = False,
    floors: Literal["all", "ground", "upper"] = "all",
    off: str | Sequence[str] = "hall",
    beside: str | Sequence[str] = (),
    joins: str | Sequence[str] = (),
    open: float = 0,
    weight: float = 1,
    street: bool = False,
    home: bool = False,
    rooms: Sequence[Space] = (),
) -> Space:
    """A type of room for a `programme`, of a least and a most `area`, and at least `width` across.

    With `rooms` it is a suite of those, such as a flat. `count` is how many each floor or suite has, or the fewest and
    the most. Without it a suite has one, and a floor as many as fit, by `weight`. A room of a suite opens `off` the
    first of some earlier rooms that it can, shares a wall with one of `beside`, and has a way to any of `joins`, which
    has no wall with the chance `open`. A space on the `street` has a door there.
    """
    raise RuntimeError(_INTERPRETED)


def programme(name: str, spaces: Sequence[Space], entrance: Space | None = None, corridor: float = 1.3) -> Programme:
    """What `plan`, or the library's `Building`, fills each floor with. `entrance` is the room behind the entrance."""
    raise RuntimeError(_INTERPRETED)


def lane() -> float:
    """The width of every way that the spec's agent must be able to walk: its diameter, and 0.15 m more."""
    raise RuntimeError(_INTERPRETED)


def sin(degrees: float) -> float:
    """The sine of an angle."""
    return math.sin(math.radians(degrees))


def cos(degrees: float) -> float:
    """The cosine of an angle."""
    return math.cos(math.radians(degrees))


def tan(degrees: float) -> float:
    """The tangent of an angle."""
    return math.tan(math.radians(degrees))


def asin(x: float) -> float:
    """The angle, from -90 to 90, whose sine is `x`."""
    return math.degrees(math.asin(x))


def acos(x: float) -> float:
    """The angle, from 0 to 180, whose cosine is `x`."""
    return math.degrees(math.acos(x))


def atan2(y: float, x: float) -> float:
    """The angle, from -180 to 180, of the direction (x, y)."""
    return math.degrees(math.atan2(y, x))


def sqrt(x: float) -> float:
    """The square root."""
    return math.sqrt(x)


def hypot(x: float, y: float) -> float:
    """The length of (x, y)."""
    return math.hypot(x, y)


def exp(x: float) -> float:
    """e to the power `x`."""
    return math.exp(x)


def log(x: float) -> float:
    """The natural logarithm."""
    return math.log(x)


def floor(x: float) -> int:
    """The greatest whole number that is not above `x`."""
    return math.floor(x)


def ceil(x: float) -> int:
    """The least whole number that is not below `x`."""
    return math.ceil(x)


def clamp(x: float, low: float, high: float) -> float:
    """`x`, kept from `low` to `high`."""
    return min(max(x, low), high)


def lerp(a: float, b: float, t: float) -> float:
    """`a` where `t` is 0, `b` where it is 1, and in a straight line through them elsewhere."""
    return a + (b - a) * t
