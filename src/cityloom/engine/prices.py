"""What work costs, in millionths of an energy. An energy is about a millisecond of one core, so these are nanoseconds.

The things that every city is made of are priced at what they take, from derivation to the written file. The rest
are priced so that their worst input buys under three times as much, which `benchmarks/prices.py` measures.
"""

from typing import NamedTuple


class Price(NamedTuple):
    """That of doing something at all, and that of each thing that it is done to."""

    once: int = 0
    each: int = 0


UNIT = 1_000_000

# What the meter counts against the shard's limits
SHARD = 6_000_000
STEP = 6_000
SHAPE_STEP = 1
NODE = 400
VALUE = 7
PLACE = 15_000
LEAF = 300
VERTEX = 205
CORNER = 150
PACKED = 120
PART = 620
RUN = 60_000
OBJECT = 20_000

# The interpreter
START = Price(0, 600)
ENTRY_COPIED = Price(0, 1)
PART_COPIED = Price(0, 80)
ENTRY_MERGED = Price(0, 2)
PART_MERGED = Price(0, 550)
#: What some operations take beyond their steps, for each lane.
OPERATIONS = {
    **dict.fromkeys(("sin", "cos", "tan", "center", "wants_interior", "turn"), Price(0, 15)),
    **dict.fromkeys(("rotate", "align", "upright", "pitch"), Price(0, 110)),
    "is_shared": Price(20_000, 50),
    "picked": Price(0, 100),
    "near_window": Price(0, 50),
    "doorway": Price(200_000, 400),
    "rooms": Price(50_000, 0),
    "place": Price(50_000, 0),
}
#: What any method takes more on shapes that are not plain boxes.
ON_OUTLINES = Price(10_000, 40)
#: Making one item of a series of parts, of plain boxes and of others.
SLICE = Price(0, 5), Price(15_000, 30)
SQUARE = Price(110_000, 60), Price(180_000, 100)
WALL = Price(10_000, 20)
WING = Price(100_000, 100)
ROOM_WALL = Price(60_000, 100)
MATERIAL_MADE = Price(0, 25_000)
LEAF_SET = Price(15_000, 0)
POINT_DRAWN = Price(0, 15)
TAG_COMPARED = Price(0, 150)
WALL_LOOKED_UP = Price(0, 520)
PAIR_OF_WALLS = Price(0, 60)
#: For each attribute, in each run that deferring cuts out.
ATTRIBUTE_CUT = Price(0, 12_000)
BODY = Price(30_000, 60)
TERM_ADDED = Price(40_000, 20)
EXPONENT_ADDED = Price(0, 800)

# Edits
EDIT_TRIED = Price(25_000, 10)
EDIT_APPLIED = Price(60_000, 150)
NODE_LOCATED = Price(40_000, 60)
ROW_PRUNED = Price(300_000, 60)

# Messages, names and lettering
LEVEL_TRACED = Price(15_000, 15)
NAME_CHARACTER = Price(0, 6)
LINE_CHARACTER = Price(0, 1)
WORD_DOUBTED = Price(0, 60_000)
RULE_FOLLOWED = Price(0, 800)
#: For each character of a text that is new to a shard; and for the work on each glyph that is.
TEXT_SET = Price(150_000, 15_000)
GLYPH_FILLED = Price(100_000, 20_000)
SIDE_MADE = Price(100_000, 300)

# Outlines
POLYGON_OPERATION = Price(120_000, 12_000)
EDGES_COMPARED = Price(0, 7)
EDGES_OVERLAID = Price(0, 30)
EDGES_CROSSED = Price(0, 1_500)
RINGS_COMPARED = Price(0, 15)
EDGE_SWEPT = Price(0, 6_000)
CORNER_OVERLAID = Price(0, 500)
RING_TRIANGULATED = Price(100_000, 6_000)
CORNER_USED = Price(100_000, 60)
CORNER_CLIPPED = Price(300_000, 200)
EDGE_FACE = Price(250_000, 400)
MASS = Price(200_000, 300)
CURVE = Price(300_000, 300)
BOX_INSCRIBED = Price(500_000, 40_000)
ROOF_FACE = Price(300_000, 800)
CORNER_SHADED = Price(400_000, 2_000)
STRIP = Price(300_000, 600)
PATCH = Price(100_000, 200)
#: For work that estimates its own time.
NANOSECOND = Price(0, 1)
EARS_COMPARED = Price(0, 4)

# The ground
CORNER_LAID = Price(6_000_000, 12_000)
TRIANGLE_LAID = Price(0, 4_000)
FEATURE = Price(100_000, 8_000)
POINT_GROUNDED = Price(300_000, 2_000)
TRIANGLE_SOUGHT = Price(0, 1_500)
TRIANGLE_PAINTED = Price(1_000_000, 1_500)

# Interiors
ATTEMPT = Price(25_000_000, 60_000)
CELL_PLANNED = Price(0, 2_500)
LINES_PAIRED = Price(0, 100)
CORRIDOR_GROWN = Price(600_000, 25)
SPACE_SET_ASIDE = Price(250_000, 30)
ROOM_TRIED = Price(600_000, 50)
ROOM_CORNER = Price(100_000, 6_000)
ROOM_COPIED = Price(0, 200)
SEARCH = Price(400_000, 3_000)
RECTANGLE_SEARCHED = Price(0, 150)
WAY_TRIED = Price(100_000, 40)
ROW_LAID = Price(0, 150)
UNIT_LAID = Price(0, 300)

# Prototypes
COPY = Price(100_000, 150)
PIECE_COMPARED = Price(400_000, 400)
LEAF_COPIED = Price(300_000, 250)
INSTANCE = Price(300_000, 400)

# Meshes and levels
PRIMITIVE_PREPARED = Price(30_000, 1_500)
TRIANGLE_SPLIT = Price(0, 300)
PIECE_SPLIT = Price(0, 20_000)
MESH = Price(0, 20_000)
ORIENTATION_FRAMED = Price(0, 2_000)
NODE_SIMPLIFIED = Price(0, 50)
DEPTH_SIMPLIFIED = Price(200_000, 50)
SHEET_COMPARED = Price(0, 8)
PART_ON_SHEET = Price(0, 50)
WALLS_COMPARED = Price(0, 60)
NODE_SEARCHED = Price(0, 6)

# Models and images
PLACEMENT_SET = Price(100_000, 3_000)
TRIANGLE_MEASURED = Price(300_000, 200)
TRIANGLE_SKETCHED = Price(0, 60)
TEXTURE_SAMPLED = Price(1_500_000, 50)
PIXEL_DECODED = Price(200_000, 5)
PIXEL_MEASURED = Price(500_000, 15)

# Colliders and occluders
NODE_CLASSIFIED = Price(0, 100)
THINGS_TRIED = Price(200_000, 40)
FORM_WELDED = Price(80_000, 700)
FACE_JOINED = Price(0, 500)
BUILDING_FILLED = Price(0, 40_000)
SLAB = Price(200_000, 10)
FLOOD_PASS = Price(10_000, 3)

# Pictures
PIXEL_WRITTEN = Price(0, 4)
PIXEL_DRAWN = Price(0, 5)
ROW_DRAWN = Price(0, 20)
TRIANGLE_DRAWN = Price(0, 40)
COPY_DRAWN = Price(40_000, 150)

# Files
TRIANGLE_WRITTEN = Price(0, 15)
TANGENTS = Price(60_000, 60)
SURFACE_TAGGED = Price(30_000, 30)
SURFACE_PACKED = Price(0, 20_000)
SURFACE_REPEATED = Price(0, 12_000)
ATTACHMENT_BYTE = Price(0, 15)
ATTRIBUTE_DESCRIBED = Price(0, 300)
CODE_DIGESTED = Price(0, 1_200)

# Loading a job
GRAMMAR_BYTE = Price(0, 4_000)
FILE_BYTE = Price(0, 4)
FILE_WORD = Price(0, 600)
TRIANGLE_LOADED = Price(0, 300)
MODEL_PART = Price(0, 150_000)
PIXEL_LOADED = Price(500_000, 6)
