"""A building whose every room is drawn by hand, so that the tests know where each thing is."""

#: 12 m by 10 m with a corner cut off, and a wing that is turned by 20 degrees. Room 1 is an L round room 2, a ring.
MANOR = """
from cityloom.rules import Shape, flex, material, rule

RED = material("red", "#f00")

def at(s, left, back, right, front):
    return s.box().setback(left=left, back=back, right=s.size.x - right, front=s.size.z - front)

@rule("Plot")
def plot(s):
    s.rotate("y", 31).goal("Manor", role="building")

@rule("Manor")
def manor(s):
    for storey in s.repeat("y", 3):
        main = at(storey, 0, 0, 12, 10).outline([(0, 0), (1, 0), (1, 0.8), (10 / 12, 1), (0, 1)])
        main.goal("Storey", role="floor", level=storey.index, suite="")
        if storey.index == 0:
            at(storey, 13, 2, 19, 6).rotate("y", 20).goal("Wing", role="floor", level=0, suite="studio", home=1)

@rule("Storey")
def storey(s, level=0):
    clear, first = s.box().setback(bottom=0.05, top=0.25), 10 * level
    ell = at(clear, 0.25, 0.25, 8.25, 9.75).l_shape(3, 3.5)
    ell.turn(1).goal("Chamber", role="room", layer="interior", room_type="stairs", room_number=first + 1)
    ring = at(clear, 3.37, 0.25, 8.25, 6.13).courtyard(1.9)
    ring.goal("Chamber", role="room", layer="interior", room_type="café_gallery", room_number=first + 2)
    kitchen = at(clear, 8.37, 0.25, 11.75, 6.13)
    kitchen.goal("Chamber", role="room", layer="interior", room_type="kitchen", room_number=first + 3)
    at(s, 0, 0, 10, 10).face("front").goal("Front", role="facade")

@rule("Front")
def front(s, level=0):
    for_door = s.resize(x=1, y=2.1).move(y=0.05)
    if level == 0:
        for_door.move(x=-3).goal("Way in", role="entrance")
    else:
        for_door.goal("Way out", role="doorway")
        s.resize(x=4, y=1.15).extrude(2).goal("Balcony", facade="modern")
        s.resize(x=1.5, y=1.15).move(x=-4).extrude(0.9).goal("Balcony")

@rule("Wing")
def wing(s):
    left, _, right = s.inset(0.25).setback(bottom=0.05, top=0.25).split("x", flex(), 0.12, flex())
    left.goal("Chamber", role="room", layer="interior", room_type="bedroom", room_number=4)
    right.turn(3).goal("Chamber", role="room", layer="interior", room_type="physiotherapy_waiting_room", room_number=5)
    s.face("front").resize(x=1, y=2.1).move(x=-1.5, y=0.05).goal("Way in", role="entrance")
    s.strip("front", 0.06).resize(x=1, y=0).move(x=-1.5, y=0.05, z=-0.1).rotate("y", 2).fill(RED)

@rule("Chamber")
def chamber(s, room_number=0, level=0):
    s.resize(y=0).fill(RED)
    own, box = room_number - 10 * level, s.box()
    if own == 1 and level == 0:
        at(box.turn(3), 0, 0, 3, 4).resize(y=3).goal("Flights", role="stairs")
    if own == 2:
        gap = box.face("front").resize(x=0.9, y=2.1).extrude(0.12)
        gap.goal("Gap", role="doorway", way="door", from_room=room_number - 1, to_room=room_number)
        leaf = gap.strip("left", 0.04).resize(z=0.9).move(z=-0.51).turn(1)
        leaf.goal("Leaf", role="door", from_room=room_number - 1, to_room=room_number)
        side = box.face("right").extrude(0.12).turn(2)
        side.goal("Gap", role="doorway", way="open", from_room=room_number, to_room=room_number + 1)
    if own == 5:
        gap = box.face("front").resize(x=0.9, y=2.1).extrude(0.12)
        gap.goal("Gap", role="doorway", way="arch", from_room=4, to_room=5)

@rule("Flights")
def flights(s):
    for step in at(s, 0, 1, 1, 4).turn(2).repeat("z", 0.25):
        step.resize(y=0.15).move(y=0.15 * step.index).fill(RED)
    at(s, 0, 0, 1, 1).resize(y=0.15).move(y=1.8).fill(RED)
    for step in at(s, 1, 0, 2.5, 1).repeat("x", 0.25):
        step.resize(y=0.15).move(y=1.95 + 0.15 * step.index).fill(RED)

@rule("Gap")
def gap(s):
    s.resize(y=0).fill(RED)

@rule("Way in")
def way_in(s):
    s.resize(y=0.02).fill(RED)

@rule("Way out")
def way_out(s):
    s.resize(y=0.02).fill(RED)

@rule("Leaf")
def leaf(s):
    s.fill(RED)
"""
