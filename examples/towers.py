"""Stepped towers: two rules for one goal, and recursion."""

from cityloom.rules import Shape, material, rule

STONE = material("stone", color="#999999")


@rule("Tower", weight=3, when=lambda s: s.size.x >= 10)
def stepped(s: Shape, tiers: int = 4) -> None:
    tier = s.extrude(s.uniform(4, 8))
    tier.fill(STONE)
    if tiers > 1 and not s.chance(0.1):
        tier.top().inset(1.5).goal("Tower", tiers=tiers - 1)
    else:
        tier.top().mark("Spawn")


@rule("Tower")
def plain(s: Shape) -> None:
    s.extrude(5).fill(STONE)
