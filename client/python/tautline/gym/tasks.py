"""The registered tasks. Each is also an example of how to write one."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..rows import Array, Rows
from .task import Task

_FOLDER = Path(__file__).parent


def _swing_up_start(random: np.random.Generator, count: int) -> Mapping[str, ArrayLike]:
    angle, spin = random.uniform(-np.pi, np.pi, count), random.uniform(-1, 1, count)
    x, y = np.sin(angle), np.cos(angle)
    return {"bob.position": np.column_stack([x, y]), "bob.velocity": np.column_stack([y * spin, -x * spin])}


def _swing_up_reward(rows: Rows, actions: Array) -> Array:
    return rows["bob.position.y"]


SWING_UP = Task(
    _FOLDER / "swing-up.json",
    actions={"bob.force.x": 4},  # N: under half of the bob's weight, so it must be swung to and fro.
    outputs=["bob.position", "bob.velocity"],
    start=_swing_up_start,
    reward=_swing_up_reward,
    view=(-1.3, -1.3, 1.3, 1.3),
)


def _ball_in_cup_start(random: np.random.Generator, count: int) -> Mapping[str, ArrayLike]:
    angle = random.uniform(-1, 1, count)
    return {"ball.position": 0.5 * np.column_stack([np.sin(angle), -np.cos(angle)])}


def _ball_in_cup_reward(rows: Rows, actions: Array) -> Array:
    mouth = (rows["left-lip.position"] + rows["right-lip.position"]) / 2
    return np.asarray(np.linalg.norm(rows["ball.position"] - mouth, axis=1) < 0.07, float)


BALL_IN_CUP = Task(
    _FOLDER / "ball-in-cup.json",
    actions={"cup.impulse": 0.75},  # N s
    start=_ball_in_cup_start,
    reward=_ball_in_cup_reward,
    view=(-1.5, -1.1, 1.5, 2.1),
)

_BAY = (2, 0.5)  # m
_SHORTEST_CABLE = 0.5  # m


def _crane_start(random: np.random.Generator, count: int) -> Mapping[str, ArrayLike]:
    x, length = random.uniform(-2.8, -1.2, count), random.uniform(1, 2.5, count)
    return {
        "trolley.position.x": x,
        "load.position": np.column_stack([x, 3 - length]),
        "cable.length": length,
        "load.mass": random.uniform(1, 3, count),
    }


def _crane_reward(rows: Rows, actions: Array) -> Array:
    miss = np.linalg.norm(rows["load.position"] - _BAY, axis=1) + np.linalg.norm(rows["load.velocity"], axis=1) / 4
    return np.asarray(1 / (1 + miss))


def _crane_is_over(rows: Rows) -> NDArray[np.bool_]:
    return rows["cable.length"] < _SHORTEST_CABLE


CRANE = Task(
    _FOLDER / "crane.json",
    actions={"trolley.force.x": 15, "cable.reel_speed": 0.8},  # N, m/s
    outputs=["trolley.position.x", "trolley.velocity.x", "load.position", "load.velocity", "cable.length"],
    start=_crane_start,
    reward=_crane_reward,
    is_over=_crane_is_over,
    view=(-3.6, -0.3, 3.6, 3.6),
)
