"""A job's three steps, as plain functions of their inputs and a store: `plan`, `build` for each shard, `finish`."""

from cityloom.pipeline.building import build
from cityloom.pipeline.estimating import Estimate, estimate
from cityloom.pipeline.finishing import finish
from cityloom.pipeline.planning import Plan, plan
from cityloom.pipeline.reusing import Reuse, find_reusable

__all__ = ["Estimate", "Plan", "Reuse", "build", "estimate", "find_reusable", "finish", "plan"]
