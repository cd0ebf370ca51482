"""Straight skeletons of many outlines at once: the ground that each edge sweeps as all move inward."""

from cityloom.geometry.skeleton.fronts import Front, front_of
from cityloom.geometry.skeleton.sweep import Skeleton, sweep

__all__ = ["Front", "Skeleton", "front_of", "sweep"]
