"""Items for gyms and sports halls. Each fills its box, and is used from its front."""

from cityloom.library._faces import show, standing, two_sided, walls
from cityloom.library._indoor_palette import LINEN, OAK, ORANGE, SCREEN
from cityloom.library._item_parts import at, columns, funnel, label, legs, patch, ranks, tiers, wheel
from cityloom.library._palette import BLUE, IRON, RED, STEEL, WHITE
from cityloom.library._parts import is_flat
from cityloom.rules import Material, Shape, rel, rule


@rule("Treadmill", variants=1)
def treadmill(s: Shape) -> None:
    """A running belt, with its console at the back."""
    s.body("treadmill", 85)
    deck = at(s, y=(0, 12))
    standing(deck, STEEL)
    patch(deck, (14, 86), (14, 98)).fill(IRON)
    for side in columns(s, 2, 7):
        walls(at(side, y=(12, 76), z=(6, 11)), STEEL)
        at(side, y=(76, 80), z=(6, 42)).fill(IRON)
    at(s, (7, 93), (76, 100), (0, 14)).draw("wedge", SCREEN)


@rule("Exercise bike", variants=1)
def exercise_bike(s: Shape) -> None:
    """A saddle and handlebars over a flywheel, which is at the back."""
    s.body("exercise bike", 38)
    for foot in ranks(at(s, y=(0, 5)), 2, 7):
        standing(foot, IRON)
    at(s, (44, 56), (2, 14), (5, 95)).fill(STEEL)
    wheel(at(s, (38, 62), (8, 50), (6, 54)), RED)
    walls(at(s, (45, 55), (45, 90), (20, 26)), STEEL)
    walls(at(s, (45, 55), (14, 72), (70, 76)), STEEL)
    at(s, (30, 70), (72, 78), (60, 86)).fill(IRON)
    at(s, (5, 95), (90, 93), (18, 30)).fill(IRON)
    at(s, (34, 66), (93, 100), (16, 26)).draw("wedge", SCREEN)


def weights(s: Shape, plate_percent: float) -> None:
    """A bar with a plate at each end."""
    at(s, (4, 96), (44, 56), (44, 56)).fill(STEEL)
    for plate in columns(s, 2, plate_percent):
        wheel(plate, IRON, 6)


@rule("Weight bench", variants=1)
def weight_bench(s: Shape) -> None:
    """A padded bench under a barbell."""
    s.body("weight bench", 65)
    legs(at(s, (40, 60), (0, 32), (8, 94)), 0.04, STEEL)
    at(s, (38, 62), (32, 40)).fill(RED)
    for post in columns(at(s, (20, 80), (0, 84), (12, 16)), 2, 6):
        standing(post, STEEL)
    weights(at(s, y=(70, 100), z=(0, 28)), 6)


@rule("Dumbbell rack", variants=1)
def dumbbell_rack(s: Shape) -> None:
    """A stand with a row of dumbbells."""
    s.body("dumbbell rack", 90)
    for end in columns(at(s, y=(0, 76)), 2, 4):
        walls(end, STEEL)
    at(s, y=(76, 81)).fill(STEEL)
    for place in columns(at(s, (5, 95), (81, 100), (12, 88)), 3, 17):
        weights(place.turn(1), 28)


@rule("Gym mat", variants=1)
def gym_mat(s: Shape) -> None:
    """A blue mat that folds in three."""
    s.body("gym mat", 6, moves=True)
    for fold in ranks(s, 3, 32.8):
        standing(fold, BLUE)


@rule("Wall bars", variants=1)
def wall_bars(s: Shape, wood: Material = OAK) -> None:
    """A wide ladder against a wall."""
    s.body("wall bars", 40)
    for side in columns(s, 2, 5):
        standing(side, wood)
    for rung in at(s, (5, 95), (6, 97), (55, 85)).repeat("y", 0.035, gap=0.18):
        show(rung, ("front", "top", "bottom"), wood)


@rule("Basketball hoop", variants=1)
def basketball_hoop(s: Shape) -> None:
    """A backboard with a ring and a net. It hangs by its back."""
    s.body("basketball hoop", 35)
    if is_flat(s):
        return
    board = at(s, y=(22, 100), z=(0, 8))
    board.fill(WHITE)
    target = label(board, (33, 67), (14, 58))
    target.fill(RED)
    label(target, (9, 91), (10, 90)).fill(WHITE)
    at(s, (37, 63), (31, 33), (8, 100)).ellipse(8).courtyard(0.025).fill(ORANGE)
    funnel(at(s, (38, 62), (0, 31), (12, 96)), LINEN)


@rule("Vaulting box", variants=1)
def vaulting_box(s: Shape, wood: Material = OAK) -> None:
    """Tapering wooden sections under a padded top."""
    s.body("vaulting box", 70)
    for section in tiers(at(s, y=(0, 88)), 4, 25):
        standing(section.resize(z=rel(1 - 0.13 * section.index)), wood)
    standing(at(s, y=(88, 100), z=(22, 78)), RED)


@rule("Goal net", variants=1)
def goal_net(s: Shape) -> None:
    """Posts and a crossbar, with a net behind them."""
    s.body("goal net", 45)
    for side in columns(s, 2, 2.5):
        walls(at(side, y=(0, 96), z=(92, 100)), RED)
        standing(at(side, y=(0, 2), z=(0, 92)), WHITE)
        at(side, y=(97, 99), z=(0, 92)).fill(WHITE)
    at(s, y=(96, 100), z=(92, 100)).fill(RED)
    for cord in at(s, y=(0, 98), z=(0, 1)).face("front").repeat("x", 0.015, gap=0.25):
        two_sided(cord, WHITE)
    for cord in at(s, y=(0, 98), z=(0, 1.5)).face("front").repeat("y", 0.015, gap=0.25):
        two_sided(cord, WHITE)
