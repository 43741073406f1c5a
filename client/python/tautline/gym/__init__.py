"""Gymnasium environments for any scene. Importing this registers three tasks, such as "tautline/SwingUp-v0"."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.add_note('In a checkout of Tautline, `pip install "./client/python[gym]"` installs what this needs.')
    raise

from .env import Env, VectorEnv
from .task import Task
from .tasks import BALL_IN_CUP, CRANE, SWING_UP

for _name, _task in {"SwingUp": SWING_UP, "BallInCup": BALL_IN_CUP, "Crane": CRANE}.items():
    gymnasium.register(
        f"tautline/{_name}-v0",
        entry_point="tautline.gym:Env",
        vector_entry_point="tautline.gym:VectorEnv",
        max_episode_steps=200,
        kwargs={"task": _task},
    )

__all__ = ["BALL_IN_CUP", "CRANE", "SWING_UP", "Env", "Task", "VectorEnv"]
