"""Which small things lie on a surface, and where."""

from cityloom.library._item_parts import CLUTTER
from cityloom.rules import Shape, rule

#: Each small thing's own size, at which its rule draws it. It shrinks to fit a smaller slot, and never grows.
SIZES = {
    "Alarm clock": (0.13, 0.07, 0.06),
    "Book pile": (0.22, 0.08, 0.16),
    "Bottle": (0.08, 0.29, 0.08),
    "Bread board": (0.28, 0.1, 0.18),
    "Cactus": (0.1, 0.2, 0.1),
    "Candle": (0.07, 0.2, 0.07),
    "Coffee maker": (0.18, 0.28, 0.22),
    "Cup": (0.11, 0.09, 0.08),
    "Cushion": (0.34, 0.3, 0.14),
    "Detergent": (0.15, 0.26, 0.09),
    "First aid kit": (0.22, 0.15, 0.09),
    "Flask": (0.12, 0.19, 0.12),
    "Fruit bowl": (0.24, 0.13, 0.24),
    "Glass": (0.07, 0.13, 0.07),
    "Jar": (0.11, 0.17, 0.11),
    "Kettle": (0.22, 0.22, 0.15),
    "Laptop": (0.3, 0.2, 0.22),
    "Microscope": (0.13, 0.3, 0.19),
    "Microwave": (0.42, 0.25, 0.3),
    "Papers": (0.21, 0.016, 0.28),
    "Pen holder": (0.08, 0.16, 0.08),
    "Photo frame": (0.14, 0.18, 0.06),
    "Plate": (0.23, 0.024, 0.23),
    "Pot": (0.27, 0.16, 0.2),
    "Soap": (0.055, 0.14, 0.055),
    "Table lamp": (0.22, 0.38, 0.22),
    "Telephone": (0.19, 0.09, 0.18),
    "Toaster": (0.26, 0.19, 0.16),
    "Toolbox": (0.3, 0.17, 0.15),
    "Toothbrush mug": (0.055, 0.16, 0.055),
    "Towels": (0.26, 0.12, 0.2),
    "Toy blocks": (0.16, 0.14, 0.07),
    "Toy car": (0.2, 0.1, 0.09),
    "Vase": (0.16, 0.3, 0.16),
}
#: A table in one of these rooms is worked at, and not laid for a meal.
WORKROOMS = ("meeting", "library", "study", "office", "open_office", "classroom", "archive", "consulting_room")


@rule("Clutter")
def clutter(s: Shape, things: str = "ornaments", room_type: str = "") -> None:
    """Small things on the base of a box. Each has a slot to itself, so none overlaps another or the edge."""
    if things == "table" and room_type in WORKROOMS:
        things = "desk"
    elif things == "table" and room_type == "playroom":
        things = "toys"
    for row in s.repeat("z", 0.4):
        for slot in row.repeat("x", 0.5 if things == "cushions" else 0.4 if things == "kitchen" else 0.32):
            if slot.chance(CLUTTER):
                name = (
                    slot.choice(["Plate", "Plate", "Cup", "Cup", "Glass", "Fruit bowl", "Bottle"])
                    if things == "table"
                    else slot.choice(["Kettle", "Toaster", "Pot", "Bread board", "Jar", "Coffee maker", "Microwave"])
                    if things == "kitchen"
                    else slot.choice(["Table lamp", "Table lamp", "Alarm clock", "Book pile"])
                    if things == "bedside"
                    else slot.choice(["Book pile", "Cup", "Vase", "Fruit bowl", "Candle"])
                    if things == "lounge"
                    else slot.choice(["Laptop", "Papers", "Papers", "Pen holder", "Telephone", "Cup"])
                    if things == "desk"
                    else slot.choice(["Soap", "Toothbrush mug"])
                    if things == "washing"
                    else slot.choice(["Towels", "Detergent"])
                    if things == "laundry"
                    else slot.choice(["Toy blocks", "Toy car"])
                    if things == "toys"
                    else slot.choice(["Bottle", "Glass", "Cup"])
                    if things == "bar"
                    else slot.choice(["Papers", "Book pile", "Pen holder"])
                    if things == "school"
                    else slot.choice(["Flask", "Flask", "Microscope"])
                    if things == "science"
                    else slot.choice(["First aid kit", "Towels", "Soap"])
                    if things == "care"
                    else slot.choice(["Toolbox", "Jar", "Papers"])
                    if things == "tools"
                    else "Cushion"
                    if things == "cushions"
                    else "Candle"
                    if things == "candles"
                    else slot.choice(["Vase", "Photo frame", "Photo frame", "Candle", "Cactus", "Book pile"])
                )
                width, height, depth = SIZES[name]
                scale = min(1, 0.96 * slot.size.x / width, slot.size.y / height, 0.96 * slot.size.z / depth)
                place = slot.resize(x=scale * width, y=scale * height, z=scale * depth)
                place = place.align(slot, x=slot.uniform(0.2, 0.8), z=slot.uniform(0.2, 0.8))
                # On a deep table, the back row faces those who sit there.
                place.turn(2 if row.count > 1 and row.index == 0 else 0).goal(name, collision="none")
