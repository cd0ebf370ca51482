from cityloom.rules import Shape, flex, material, param, rule

BRICK = material("brick", color="#b56f57", texture="brick")
GLASS = material("glass", color="#6f8fa6", roughness=0.1)
SLATE = material("slate", color="#646a74", texture="shingle")
BAY = param("bay_width", 3.0, low=2)


@rule("Warehouse")
def warehouse(s: Shape) -> None:
    body = s.extrude(s.size.y or 9)
    for wall in body.sides():
        for storey in wall.repeat("y", 3):
            for bay in storey.repeat("x", BAY):
                bay.goal("_Bay", sill=0.9)
    for face in body.roof("gable", pitch=s.uniform(20, 40), overhang=0.4):
        face.fill(SLATE if face.pitch < 90 else BRICK)


@rule("_Bay")
def window_bay(s: Shape, sill: float = 1.0) -> None:
    left, middle, right = s.split("x", flex(), 1.4, flex())
    below, window, above = middle.split("y", sill, 1.5, flex())
    for part in (left, right, below, above):
        part.fill(BRICK)
    window.fill(GLASS)
