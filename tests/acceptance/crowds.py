"""Scenes of many bodies, of any size."""

import math
from cmath import rect
from random import Random

from acceptance.scene import Scene


def gas_scene(rng: Random, side: int, gravity: complex, speed: float) -> Scene:
    scene = Scene(gravity)
    scene.box(side * 0.4, side * 0.4)
    for i in range(side * side):
        scene.body(
            complex(i % side + 0.5, i // side + 0.5) * 0.4,
            rect(speed, rng.uniform(0, math.tau)),
            mass=rng.uniform(0.5, 2),
            restitution=1,
        )
    return scene


def pile_scene(rng: Random, columns: int, rows: int, spare_width: float = 0, mu: float = 0.3) -> Scene:
    scene = Scene()
    scene.box(columns * 0.25 + spare_width, rows * 0.25 + 1)
    for i in range(columns * rows):
        x = complex(i % columns + 0.5 + rng.uniform(-0.01, 0.01), i // columns + 0.5) * 0.25
        scene.body(x, rect(0.5, rng.uniform(0, math.tau)), rng.uniform(0.08, 0.12), restitution=0.3, friction=mu)
    return scene
