"""Parked cars."""

from cityloom.rules import Cover, Shape, param

PARKED_CARS = param("parked_cars", 0.35, low=0, high=1)


def parked(space: Shape, on: Cover) -> None:
    """A car in the middle of a space on real ground, which faces as that does. All four wheels must be on it."""
    car = space.resize(x=1.75, z=4.3)
    if car.on_ground(on) and car.strip("front", 0.6).on_ground(on) and car.strip("back", 0.6).on_ground(on):
        car.on_ground(on, lean=True).goal("Car")
