"""What each shard is likely to cost, from deriving a sample of start shapes under a small fixed budget."""

import math
from dataclasses import replace

from cityloom.engine.meter import Meter
from cityloom.engine.tree import LIGHT
from cityloom.errors import LimitError, OverBudgetError
from cityloom.pipeline.planning import Plan

_SAMPLE = 24
_BUDGET = 5000


def estimate(plan: Plan) -> list[int]:
    """Each shard's energy, with no margin. A fault in the sample is raised, since the job would meet it too."""
    try:
        fixed, each = _measure(plan, _SAMPLE)
    except (OverBudgetError, LimitError):
        try:
            fixed, each = _measure(plan, 1)
        except OverBudgetError:
            fixed, each = 0, _BUDGET
    return [math.ceil(fixed + each * plan.layout.size(shard)) for shard in range(plan.shards)]


def _measure(plan: Plan, count: int) -> tuple[float, float]:
    """The energy of a shard however small, and of each start shape in it."""
    starts, meter = plan.layout.sample(count), Meter(_BUDGET)
    tree, _ = plan.engine.derive(plan.goal, starts, plan.spec.seed, meter)
    meshes = 1.5 * meter.vertices / plan.spec.output.vertex_limit
    runs = min(meter.leaves, round((1 + meshes) * len(tree.materials)))
    fixed = Meter(steps=meter.steps).energy
    meter.objects += sum(round(len(tree.named(found.node)) * found.share) for found in plan.spec.attach)
    meter.objects += len(tree.named(LIGHT)) * plan.spec.output.lights
    return fixed, (replace(meter, runs=runs).energy - fixed) / len(starts.ids)
