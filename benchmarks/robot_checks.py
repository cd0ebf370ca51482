"""What MuJoCo makes of an exported home: whether it stands still, and what a hand can move."""

import copy
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import mujoco
import numpy as np

#: A hand's pull in newtons, which on a hinge acts half a metre from the axis, and the seconds that it may take.
PULL, _LEVER, _PATIENCE = 50, 0.5, 5
#: How near to a limit a joint must come, as a share of its range.
_REACHED = 0.02
#: In metres.
LIFT = 0.05


class Stillness(NamedTuple):
    #: For each body, the furthest that any of its geoms strayed at any time, in metres.
    moved: dict[str, float]
    steps_a_second: float


def left_alone(model: Any, seconds: float = 2) -> Stillness:
    """With the options that the file has, so nothing sleeps."""
    data, furthest, spent = mujoco.MjData(model), np.zeros(model.nbody), 0.0
    assert not model.opt.enableflags & mujoco.mjtEnableBit.mjENBL_SLEEP.value
    mujoco.mj_kinematics(model, data)
    places, turns = data.geom_xpos.copy(), data.geom_xmat.copy()
    steps = round(seconds / model.opt.timestep)
    for _ in range(steps // 20):
        began = time.process_time()
        mujoco.mj_step(model, data, 20)
        spent += time.process_time() - began
        # The most that a point within a geom's bounding sphere can have gone.
        turned = np.linalg.norm(data.geom_xmat - turns, axis=1) / np.sqrt(2) * model.geom_rbound
        np.maximum.at(furthest, model.geom_bodyid, np.linalg.norm(data.geom_xpos - places, axis=1) + turned)
    # MuJoCo starts again from the first pose when a simulation blows up.
    assert not data.warning.number.any(), "MuJoCo warned"
    return Stillness({model.body(body).name: float(far) for body, far in enumerate(furthest)}, steps / spent)


def settled(model: Any) -> Any:
    """The state after half a second. From now on what rests sleeps until it is touched, which only saves time."""
    model.opt.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP.value
    mujoco.mj_step(model, data := mujoco.MjData(model), round(0.5 / model.opt.timestep))
    return data


def obstacle(model: Any, start: Any, joint: int) -> str | None:
    """Push a joint to each of its limits in turn. Returns what stopped it, or None if it reached both."""
    data, (low, high), body = copy.copy(start), model.jnt_range[joint], model.jnt_bodyid[joint]
    touched = set[int]()
    force = PULL * (_LEVER if model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_HINGE.value else 1)
    for limit, sign in sorted([(low, -1), (high, 1)], key=lambda end: -abs(end[0])):
        data.qfrc_applied[model.jnt_dofadr[joint]], end = sign * force, data.time + _PATIENCE
        while sign * (limit - data.qpos[model.jnt_qposadr[joint]]) > _REACHED * (high - low):
            mujoco.mj_step(model, data, 10)
            pairs = model.geom_bodyid[data.contact.geom]
            touched |= set(pairs[(pairs == body).any(axis=1)].ravel()) - {body}
            if data.time > end or data.warning.number.any():
                return " and ".join(sorted(model.body(other).name for other in touched)) or "nothing"
    return None


def is_lifted(model: Any, start: Any, body: int) -> bool:
    """Whether a loose thing rises under a force of one and a half times its weight."""
    data = copy.copy(start)
    data.xfrc_applied[body, :3] = -1.5 * model.body_subtreemass[body] * model.opt.gravity
    mujoco.mj_step(model, data, round(0.2 / model.opt.timestep))
    return bool(data.xpos[body, 2] - start.xpos[body, 2] > LIFT)


def texts(model: Any) -> Iterator[tuple[int, str]]:
    """Each body that has a text of its name, with that text."""
    for number, (first, size) in enumerate(zip(model.text_adr, model.text_size, strict=True)):
        name = mujoco.mj_id2name(model, mujoco.mjtObj.mjOBJ_TEXT, number)
        yield model.body(name).id, model.text_data[first : first + size - 1].decode()
