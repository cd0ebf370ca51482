"""Helpers that draw only those faces of a box that can be seen. A face is 4 vertices, and a whole box 24."""

from cityloom.rules import Face, Material, Shape

#: How far paint and lettering stand off their surface, so that the two do not flicker.
LIFT = 0.02


def ground(s: Shape) -> Shape:
    """A lot as it is, or the base of a box."""
    return s.resize(y=0)


def upright(s: Shape) -> Shape:
    """A face as it is, or the front of a box."""
    return s.face("front")


def ahead_of(s: Shape, other: Shape) -> float:
    """How far another shape's centre lies before this one's."""
    here, front, there = s.center, s.move(z=1).center, other.center
    return (front.x - here.x) * (there.x - here.x) + (front.z - here.z) * (there.z - here.z)


def is_on_the_right(wall: Shape, body: Shape) -> bool:
    """Whether a wall looks more to a body's right than to its left."""
    return ahead_of(wall, body.move(x=1)) > ahead_of(wall, body)


def show(box: Shape, faces: tuple[Face, ...], material: Material) -> None:
    for name in faces:
        box.face(name).fill(material)


def walls(box: Shape, material: Material) -> None:
    for side in box.sides():
        side.fill(material)


def standing(box: Shape, material: Material) -> None:
    """A box that stands on something, and so has no bottom."""
    walls(box, material)
    box.top().fill(material)


def ledge(patch: Shape, depth: float, material: Material) -> None:
    """A box that juts from a patch of wall, and so has no back."""
    show(patch.extrude(depth), ("front", "top", "bottom", "left", "right"), material)


def reverse(face: Shape) -> Shape:
    """An upright face as seen from behind."""
    return face.turn(2)


def two_sided(face: Shape, material: Material) -> None:
    """An upright face that is seen from both sides, for what is too thin to need a box."""
    face.fill(material)
    reverse(face).fill(material)
