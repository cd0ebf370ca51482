"""The colour of each type of room, which is the same on every plan."""

import colorsys
import zlib

#: Rooms of like use have like hues: ways are grey, living is warm, sleeping is violet, water is blue and work is green.
_TINTS = {
    "hall": "#f5f4f1",
    "corridor": "#e9ebee",
    "stairs": "#efece6",
    "lobby": "#ebe4d8",
    "storage": "#dddad3",
    "living": "#fde6c4",
    "dining": "#fbd9c0",
    "kitchen": "#faf4c0",
    "studio": "#f3dfe6",
    "closet": "#ded6e2",
    "bedroom": "#e6ddf4",
    "bathroom": "#cfe8f5",
    "toilet": "#d3f0f0",
    "laundry": "#d5dde8",
    "restroom": "#c6dcf3",
    "study": "#e0efd2",
    "library": "#d3e3c4",
    "office": "#d2ecda",
    "open_office": "#e6f4e8",
    "meeting": "#f9dfdc",
    "shop": "#f8d7e4",
}


def tint_of(room_type: str) -> str:
    """Any other type gets a pale colour of its own from its name."""
    if room_type in _TINTS:
        return _TINTS[room_type]
    hue, lightness, saturation, _ = (byte / 255 for byte in zlib.crc32(room_type.encode()).to_bytes(4))
    shares = colorsys.hls_to_rgb(hue, 0.81 + 0.08 * lightness, 0.25 + 0.3 * saturation)
    return "#" + bytes(round(255 * share) for share in shares).hex()
