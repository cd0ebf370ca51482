"""Items for clinics and wards. Each fills its box and faces its front."""

from cityloom.library._faces import standing, two_sided, walls
from cityloom.library._indoor_palette import PORCELAIN, SKIN, SLATE_CLOTH, TEAL_VINYL
from cityloom.library._item_parts import at, columns, label, legs, patch, ranks, wheel
from cityloom.library._palette import BLUE, GREEN, IRON, RED, STEEL, WHITE
from cityloom.rules import Material, Shape, rel, rule


@rule("Hospital bed", variants=1)
def hospital_bed(s: Shape) -> None:
    """A bed on castors with side rails, and its head raised at the back."""
    s.body("hospital bed", 120)
    legs(at(s, (10, 90), (0, 42), (8, 92)), 0.06, STEEL)
    at(s, (4, 96), (42, 50), (3, 97)).fill(STEEL)
    for board in ranks(at(s, (4, 96), (38, 100)), 2, 3):
        board.resize(y=rel(0.7 if board.index else 1)).fill(WHITE)
    standing(at(s, (6, 94), (50, 64), (3, 38)), WHITE)
    at(s, (6, 94), (64, 92), (3, 38)).draw("wedge", WHITE)
    standing(at(s, (6, 94), (50, 66), (38, 97)), TEAL_VINYL)
    for rail in columns(at(s, y=(48, 78), z=(25, 65)), 2, 4):
        rail.fill(STEEL)


@rule("Examination couch", variants=1)
def examination_couch(s: Shape) -> None:
    """A padded couch under a paper sheet, with its head raised at the left."""
    s.body("examination couch", 55)
    legs(at(s, (4, 96), (0, 62), (6, 94)), 0.04, STEEL)
    pad = at(s, y=(62, 76))
    pad.fill(TEAL_VINYL)
    at(s, (0, 32), (76, 100)).turn(1).draw("wedge", TEAL_VINYL)
    patch(pad, (32, 100), (18, 82)).fill(WHITE)


@rule("Drip stand", variants=1)
def drip_stand(s: Shape) -> None:
    """A pole with two bags."""
    s.body("drip stand", 5, moves=True)
    at(s, y=(0, 5)).draw("cone", IRON, segments=5)
    walls(at(s, (47, 53), (2, 98), (47, 53)), STEEL)
    at(s, (12, 88), (98, 100), (47, 53)).fill(STEEL)
    for bag in columns(at(s, (8, 92), (85, 98), (44, 56)), 2, 28):
        bag.fill(TEAL_VINYL if bag.index else PORCELAIN)


@rule("Privacy screen", variants=1)
def privacy_screen(s: Shape) -> None:
    """Three cloth panels between steel posts."""
    s.body("privacy screen", 11)
    for post in columns(s, 4, 2):
        standing(at(post, y=(0, 3)), STEEL)
        standing(at(post, y=(3, 100), z=(45, 55)), STEEL)
    for panel in columns(at(s, (2, 98), (15, 97), (0, 50)), 3, 32):
        two_sided(panel.face("front"), TEAL_VINYL)


@rule("Medicine cabinet", variants=1)
def medicine_cabinet(s: Shape) -> None:
    """A white cupboard with a green cross. It hangs by its back."""
    s.body("medicine cabinet", 6)
    body = s.setback(front=2 * SKIN)
    body.fill(PORCELAIN)
    label(body, (42, 58), (28, 72)).fill(GREEN)
    label(body, (24, 76), (43, 57)).move(z=SKIN).fill(GREEN)
    label(body, (88, 93), (40, 60)).fill(STEEL)


@rule("Waiting seats", variants=1)
def waiting_seats(s: Shape, fabric: Material = SLATE_CLOTH) -> None:
    """As many seats as fit on a steel beam."""
    s.body("waiting seats", 32)
    for foot in columns(at(s, (8, 92), (0, 44), (10, 90)), 2, 3):
        standing(at(foot, y=(0, 8)), STEEL)
        walls(at(foot, y=(8, 100), z=(44, 56)), STEEL)
    at(s, (2, 98), (44, 50), (42, 58)).fill(STEEL)
    for seat in s.repeat("x", 0.5, gap=0.05):
        at(seat, y=(50, 56)).fill(fabric)
        standing(at(seat, y=(56, 100), z=(0, 10)), fabric)


@rule("Wheelchair", variants=1)
def wheelchair(s: Shape) -> None:
    """A seat between two large wheels, with a footplate."""
    s.body("wheelchair", 16)
    for side in columns(s, 2, 6):
        wheel(at(side, y=(0, 64), z=(0, 62)), IRON)
    for side in columns(at(s, (6, 94)), 2, 6):
        walls(at(side, y=(0, 68), z=(70, 75)), STEEL)
        at(side, y=(68, 72), z=(20, 76)).fill(STEEL)
    at(s, (6, 94), (48, 53), (20, 70)).fill(BLUE)
    at(s, (8, 92), (50, 100), (14, 20)).fill(BLUE)
    at(s, (12, 88), (9, 12), (74, 100)).fill(STEEL)


@rule("Weighing scale", variants=1)
def weighing_scale(s: Shape) -> None:
    """A platform with a dial on a column."""
    s.body("weighing scale", 11)
    standing(at(s, y=(0, 6)), IRON)
    walls(at(s, (43, 57), (6, 82), (3, 13)), WHITE)
    head = at(s, (15, 85), (78, 100), (0, 16))
    wheel(head.turn(1), WHITE)
    label(head, (47, 53), (45, 88)).fill(RED)
