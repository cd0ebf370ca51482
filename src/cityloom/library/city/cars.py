"""Parked cars, which give the streets their scale."""

from cityloom.library._faces import ground, ledge, show
from cityloom.library._palette import BLUE, GLASS, GREEN, IRON, RED, STEEL, WHITE
from cityloom.rules import Shape, flex, rel, rule


@rule("Car", variants=16)
def car(s: Shape) -> None:
    """A saloon or an estate car, with its bonnet at the front."""
    box = s if s.size.y > 0 else s.extrude(0.8 * s.size.x)
    width, height, length = box.size
    paint = s.choice([WHITE, WHITE, STEEL, STEEL, IRON, BLUE, RED, GREEN])
    _, body, upper = box.resize(x=rel(0.96), z=rel(0.98)).split("y", rel(0.17), rel(0.45), flex())
    body.fill(paint)

    boot = s.choice([0.02, 0.15])
    _, rear, cabin, screen, _ = upper.resize(x=rel(0.9)).split("z", rel(boot), rel(0.12), flex(), rel(0.16), rel(0.25))
    screen.draw("wedge", GLASS)
    rear.turn(2).draw("wedge", GLASS)
    windows, roof = cabin.split("y", flex(), rel(0.12))
    show(windows, ("left", "right"), GLASS)
    show(roof, ("left", "right", "top"), paint)

    for end, lamp in ((body.face("front"), STEEL), (body.face("back"), RED)):
        _, lamps, _ = end.resize(x=rel(0.92)).split("y", rel(0.58), rel(0.22), flex())
        ledge(end.strip("bottom", rel(0.3)), 0.01 * length, IRON)
        for light in lamps.move(z=0.004 * length).repeat("x", rel(0.22), gap=0.48 * width):
            light.fill(lamp)

    tyre = 0.44 * height
    for axle in ground(box).resize(z=rel(0.62)).repeat("z", rel(0.01), gap=0.6 * length):
        for track in axle.repeat("x", rel(0.12), gap=0.76 * width):
            wheel = track.resize(x=tyre, y=track.size.x, z=tyre).move(y=(tyre - track.size.x) / 2)
            wheel.rotate("z", 90).draw("cylinder", IRON, segments=8)
