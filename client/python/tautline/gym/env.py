"""Gymnasium's two kinds of environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from ..rows import Array
from ._episodes import RENDER_MODES, Episodes, Flags, Observations
from .picture import Picture
from .task import Task

Info = dict[str, Any]


class Env(gymnasium.Env[Observations, ArrayLike]):
    """One episode of a task at a time.

    It starts a server of its own, or makes a room on the one at `address`. `options` go to `launch` or to `connect`.
    The render mode "human" prints where to watch, and slows the steps to real time.
    """

    metadata: Info = {"render_modes": RENDER_MODES, "render_fps": 20}

    def __init__(self, task: Task, render_mode: str | None = None, address: str | None = None, **options: Any) -> None:
        self._episodes = Episodes(task, 1, render_mode, address, options)
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": self._episodes.steps_per_second}
        self.action_space = self._episodes.action_space
        self.observation_space = self._episodes.observation_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        return self._episodes.reset(self.np_random, np.ones(1, bool))[0], {}

    def step(self, action: ArrayLike) -> tuple[Observations, float, bool, bool, Info]:
        observations, rewards, is_over = self._episodes.step(np.asarray(action).reshape(1, -1), self.np_random)
        return observations[0], float(rewards[0]), bool(is_over[0]), False, {}

    def render(self) -> Any:
        return self._episodes.draw(0) if self.render_mode == "rgb_array" else None

    def watch(self) -> str:
        """Lets people watch it at full speed, and says where."""
        return self._episodes.watch(0)

    def close(self) -> None:
        self._episodes.close()


class VectorEnv(gymnasium.vector.VectorEnv[Observations, ArrayLike, Any]):
    """Many episodes at once, in one round trip a step. One that has ended is reset by the next step.

    The arguments are those of Env. "human" shows the first episode.
    """

    metadata: Info = {**Env.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        task: Task,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        address: str | None = None,
        **options: Any,
    ) -> None:
        self._episodes = Episodes(task, num_envs, render_mode, address, options)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": self._episodes.steps_per_second}
        self.single_action_space = self._episodes.action_space
        self.single_observation_space = self._episodes.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._max_steps = np.inf if max_episode_steps is None or max_episode_steps == -1 else max_episode_steps
        self._steps = np.zeros(num_envs, np.int64)
        self._has_ended: Flags | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        """`options={"reset_mask": mask}` resets only some."""
        super().reset(seed=seed)
        which = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if which.dtype != bool:
            raise TypeError(f"a reset mask has a bool for each episode, not {which.dtype}")
        observations = self._episodes.reset(self.np_random, which)
        self._steps[which] = 0
        self._has_ended = ~which if self._has_ended is None else self._has_ended & ~which
        return observations, {}

    def step(self, actions: ArrayLike) -> tuple[Observations, Array, Flags, Flags, Info]:
        if (restarts := self._has_ended) is None:
            raise gymnasium.error.ResetNeeded("call `reset` before `step`")
        observations, rewards, is_over = self._episodes.step(
            actions, self.np_random, restarts if restarts.any() else None
        )
        self._steps = np.where(restarts, 0, self._steps + 1)
        terminated, truncated = is_over & ~restarts, self._steps >= self._max_steps
        self._has_ended = terminated | truncated
        return observations, np.where(restarts, 0.0, rewards), terminated, truncated, {}

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode != "rgb_array":
            return None
        return tuple(self.draw(copy) for copy in range(self.num_envs))

    def draw(self, copy: int) -> Picture:
        """One of `render`'s pictures, in any render mode."""
        return self._episodes.draw(copy)

    def watch(self, copy: int = 0) -> str:
        """Lets people watch one of the episodes at full speed, and says where."""
        return self._episodes.watch(copy)

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "_episodes"):  # Gymnasium also closes one that failed to start.
            self._episodes.close()
