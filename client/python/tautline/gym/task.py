"""What makes a scene something to learn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..rows import Array, Rows
from ..scene import Scene


@dataclass(frozen=True)
class Task:
    """A scene, and what an agent does, sees and earns in it. Each function takes and gives a row for each copy."""

    scene: Scene

    # The inputs, each with its value for an action of 1, as in `{"bob.force.x": 5}`. Actions are from -1 to 1.
    actions: Mapping[str, float]

    # From the outputs after a step, and its actions.
    reward: Callable[[Rows, Array], Array]

    outputs: Sequence[str] = ("position", "velocity")

    # Without it, the outputs are the observations.
    observe: Callable[[Rows], Array] | None = None

    # Draws the starts of that many episodes, as in `{"bob.mass": random.uniform(1, 2, count)}`.
    start: Callable[[np.random.Generator, int], Mapping[str, ArrayLike]] | None = None

    # An episode also ends when a part among the outputs leaves the world. That step earns nothing.
    is_over: Callable[[Rows], NDArray[np.bool_]] | None = None

    ticks: int = 3  # In a step.

    # What a picture shows: left, bottom, right and top, in m. Without it, all of the scene as it starts.
    view: tuple[float, float, float, float] | None = None
