"""The materials of real ground. Each texture's size divides a cell's 120 m, and so leaves no seam."""

from cityloom.library._palette import ASPHALT, GRAVEL, SETTS
from cityloom.rules import material

FLAGS = material("flagstones", color="#bdb8ae", roughness=0.9, texture="paving", texture_size=1.5)
COBBLES = material("cobbles", color="#85817b", roughness=0.9, texture="paving", texture_size=0.4)
PATH_ASPHALT = material("path asphalt", color="#7d7d7e", roughness=0.95)
CYCLEWAY = material("cycleway", color="#93604f", roughness=0.95)
GRIT = material("grit", color="#b3a585", roughness=1)
BOARDS = material("boards", color="#9a8064", roughness=0.8, texture="wood", texture_size=2)
HARDSTANDING = material("hardstanding", color="#a09d96", roughness=0.95)
BALLAST = material("ballast", color="#6f675f", roughness=1)
STONE_WALL = material("stone wall", color="#b5ab98", roughness=0.95, texture="brick", texture_size=3)
ROUGH_GRASS = material("rough grass", color="#7b8a55", roughness=1)
LAWN = material("lawn", color="#6a9147", roughness=1)
TURF = material("turf", color="#4f8a43", roughness=1)
FOREST_FLOOR = material("forest floor", color="#52633a", roughness=1)
HEATH = material("heath", color="#7c7f4c", roughness=1)
EARTH = material("earth", color="#7d7152", roughness=1)
SAND = material("sand", color="#cdbd98", roughness=1)
CLAY = material("clay", color="#b3674a", roughness=1)
COURT = material("court", color="#4d7a72", roughness=0.9)
CROPS = (material("stubble", color="#b3a468", roughness=1), material("pasture", color="#7f9a52", roughness=1), LAWN)
WATER = material("water", color="#35607a", roughness=0.15)
POOL = material("pool", color="#4fb0cf", roughness=0.1)

#: By the attribute `surface`.
ROADS = {"asphalt": ASPHALT, "paving": HARDSTANDING, "setts": COBBLES, "gravel": GRAVEL, "boards": BOARDS}
WALKS = {
    "asphalt": PATH_ASPHALT,
    "paving": FLAGS,
    "setts": SETTS,
    "gravel": GRIT,
    "cycleway": CYCLEWAY,
    "boards": BOARDS,
}
