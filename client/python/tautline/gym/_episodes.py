"""A task's episodes, in copies on a server. Both kinds of environment are faces of this."""

import contextlib
import math
import secrets
import sys
import time
import weakref
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ..client import Client, connect
from ..copies import Copies
from ..errors import TautlineError
from ..rows import Array, Rows
from ..server import launch
from .picture import Picture, draw, view_of
from .task import Task

RENDER_MODES = ["human", "rgb_array"]
ABANDONED_AFTER = 10  # s after which the room of a program that was killed closes.
_LEAST, _MOST = np.array(-1.0), np.array(1.0)  # Of an action.
_LARGEST = np.finfo(np.float32).max

Observations = NDArray[np.float32]
Flags = NDArray[np.bool_]


class Episodes:
    def __init__(
        self, task: Task, count: int, render_mode: str | None, address: str | None, options: dict[str, Any]
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"a render mode must be one of {RENDER_MODES}, not {render_mode!r}")
        self._task = task
        self._is_paced = render_mode == "human"
        self._next_step = 0.0
        with contextlib.ExitStack() as cleanup:
            host = self._join(address, options, cleanup)
            starts = list(task.start(np.random.default_rng(0), 1)) if task.start else []
            self.copies = Copies(host, count, inputs=list(task.actions), outputs=task.outputs, starts=starts)
            self._scale = np.repeat(list(task.actions.values()), list(self.copies.inputs.widths.values()))
            self._action_shape = (count, len(self._scale))
            self.action_space = spaces.Box(-1, 1, self._scale.shape, np.float32)
            shape = self._observe(self.copies.step(0)).shape[1:]
            self.observation_space = spaces.Box(-_LARGEST, _LARGEST, shape, np.float32)
            world = host.state()
            self._view = task.view or view_of(world)
            self.steps_per_second = world.structure.tick_rate / task.ticks
            if self._is_paced:
                print(f"Watch it at {self.watch(0)}", file=sys.stderr)
            self.close = weakref.finalize(self, cleanup.pop_all().close)

    def _join(self, address: str | None, options: dict[str, Any], cleanup: contextlib.ExitStack) -> Client:
        if address is None:
            server = cleanup.enter_context(launch(self._task.scene, **{"web": True, **options}))
            self._place = f"{server.page}#watch" if server.page else server.address
            return server.join("host", **{key: options[key] for key in options.keys() & {"timeout"}})
        room = f"gym-{secrets.token_hex(4)}"
        self._place = f'the room "{room}" of {address}'
        with connect(address, wait_for_world=False, **options) as founder:
            founder.create_room(room, self._task.scene, rules={"close_after": ABANDONED_AFTER}, manual_clock=True)
        host = cleanup.enter_context(connect(address, **{**options, "room": room}))
        cleanup.enter_context(contextlib.suppress(TautlineError))
        cleanup.callback(host.close_room, room)
        return host

    def reset(self, random: np.random.Generator, which: Flags) -> Observations:
        return self._observe(self.copies.reset(which, self._draw_starts(random, which)))

    def step(
        self, actions: ArrayLike, random: np.random.Generator, reset: Flags | None = None
    ) -> tuple[Observations, Array, Flags]:
        """Returns the observations, the rewards, and which episodes are over."""
        task = self._task
        held = np.minimum(np.maximum(actions, _LEAST), _MOST)  # Several times as fast as `clip` for a few numbers.
        if held.shape != (shape := self._action_shape):
            raise ValueError(f"the actions must have the shape {shape}, not {held.shape}")
        starts = None if reset is None else self._draw_starts(random, reset)
        rows = self.copies.step(task.ticks, held * self._scale, reset=reset, starts=starts)
        if self._is_paced:
            self._next_step = max(self._next_step + 1 / self.steps_per_second, now := time.monotonic())
            time.sleep(self._next_step - now)
        is_over = self._one_each("is_over", task.is_over(rows), bool) if task.is_over else np.zeros(shape[0], bool)
        observations, rewards = self._observe(rows), self._one_each("reward", task.reward(rows, held), float)
        if not math.isnan(rows.values.item(rows.values.argmax())):  # The quickest test, since any NaN is the maximum.
            return observations, rewards, is_over
        is_lost = np.isnan(rows.values).any(axis=1)
        return np.nan_to_num(observations), np.where(is_lost, 0.0, rewards), is_over | is_lost

    def watch(self, copy: int) -> str:
        self.copies.watch(copy)
        return self._place

    def draw(self, copy: int) -> Picture:
        return draw(self.copies.show(copy), self._view)

    def _draw_starts(self, random: np.random.Generator, which: Flags) -> Any:
        return self._task.start(random, int(np.count_nonzero(which))) if self._task.start else None

    def _observe(self, rows: Rows) -> Observations:
        observations = np.asarray(self._task.observe(rows) if self._task.observe else rows.values, np.float32)
        if observations.ndim < 2 or len(observations) != len(rows.values):
            raise ValueError(f"the task's `observe` must give a row for each copy, not the shape {observations.shape}")
        return observations

    def _one_each(self, function: str, given: ArrayLike, kind: type) -> NDArray[Any]:
        array: NDArray[Any] = np.asarray(given, kind)
        shape = self._action_shape[:1]
        if array.shape == shape:
            return array
        if array.shape != (*shape, 1):
            raise ValueError(
                f"the task's `{function}` must give the shape {shape}, one for each copy, not {array.shape}"
            )
        return array[:, 0]
