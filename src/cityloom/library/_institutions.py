"""The programmes of a school, a hotel and a clinic."""

from cityloom.rules import programme, space

RESTROOMS = space("restroom", (7, 22), count=(1, 2), width=2.2)

SCHOOL = programme(
    "school",
    [
        RESTROOMS,
        space("staff_room", (18, 45), count=1, width=3, daylight=True, floors="ground"),
        space("canteen", (50, 130), count=(0, 1), width=5, floors="ground"),
        space("sports_hall", (70, 180), count=(0, 1), width=6, floors="ground"),
        space("library", (30, 70), count=(0, 1), width=4, floors="upper"),
        space("classroom", (36, 70), width=4.8, daylight=True, weight=5),
        space("laboratory", (45, 80), width=5, daylight=True, floors="upper"),
        space("office", (8, 30), width=2.3, daylight=True, weight=0.05),
        space("storage", (2, 30), weight=0.05),
    ],
    entrance=space("lobby", (12, 45)),
    corridor=1.8,
)

GUEST_ROOM = space("guest_room", (11, 26), width=2.4, daylight=True)
HOTEL = programme(
    "hotel",
    [
        space("restaurant", (35, 140), count=1, width=4, daylight=True, floors="ground"),
        space("kitchen", (12, 35), count=(0, 1), width=2.4, floors="ground", beside="restaurant", joins="restaurant"),
        space("restroom", (7, 22), count=(0, 2), width=2.2, floors="ground"),
        space("gym", (22, 60), count=(0, 1), width=3.5, floors="ground"),
        space("linen_room", (4, 14), count=(0, 1), floors="upper"),
        space("hotel room", (18, 34), width=3, rooms=[GUEST_ROOM, space("bathroom", (3, 6.3), width=1.4)]),
        space("meeting", (14, 50), width=3, weight=0.05),
        space("linen_room", (2, 14), weight=0.05),
    ],
    entrance=space("lobby", (20, 70)),
)

CLINIC = programme(
    "clinic",
    [
        space("waiting_room", (16, 45), count=1, width=3, daylight=True),
        RESTROOMS,
        space("pharmacy", (12, 35), count=(0, 1), width=2.6, floors="ground", beside="waiting_room"),
        space("staff_room", (12, 30), count=(0, 1), width=2.6, daylight=True),
        space("consulting_room", (11, 24), width=2.5, daylight=True, weight=3),
        space("treatment_room", (14, 32), width=3, daylight=True),
        space(
            "ward",
            (30, 55),
            width=4.5,
            floors="upper",
            weight=2,
            rooms=[
                space("ward", (20, 48), width=3.6, daylight=True, off="corridor"),
                space("bathroom", (3, 7), width=1.4, off="ward"),
            ],
        ),
        space("treatment_room", (12, 32), width=2.8, weight=0.1),
        space("storage", (2, 30), weight=0.05),
    ],
    entrance=space("lobby", (12, 35)),
    corridor=1.6,
)
