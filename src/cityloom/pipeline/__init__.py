"""A job's three steps, as plain functions of their inputs and a store: `plan`, `build` for each shard, `finish`."""

from cityloom.pipeline.building import build
from cityloom.pipeline.estimating import Estimate, estimate
from cityloom.pipeline.finishing import finish
from cityloom.pipeline.planning import Plan, plan

__all__ = ["Estimate", "Plan", "build", "estimate", "finish", "plan"]
