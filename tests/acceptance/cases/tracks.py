"""Balls that slide on curves, which are arcs or many short walls."""

import math
from cmath import rect
from itertools import pairwise
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.mechanics import hanging
from acceptance.scene import G, Scene


def half_pipe(engine: Engine, rng: Random) -> list[Figure]:
    """A smooth arc does no work, even on a ball with e = 0."""
    scene, angle = Scene(), rng.uniform(0.8, 1.4)
    scene.arc(-1, -1j, 1)
    ball = scene.body(hanging(0.9, angle), restitution=0)
    frames = engine.run(scene, 3600)
    return [
        Figure("gap m", max(abs(abs(f.x[ball]) - 0.9) for f in frames), 3e-4),
        Figure("energy drift", scene.energy_drift(frames) / (G * 0.9 * (1 - math.cos(angle))), 1e-3),
    ]


def rough_ring(engine: Engine, rng: Random) -> list[Figure]:
    """A ring presses on a ball with m v^2 / r, so friction makes 1 / v grow at mu / r."""
    scene, mu, speed = Scene(gravity=0), rng.uniform(0.02, 0.1), rng.uniform(3, 6)
    for side in (-1j, 1j):
        scene.arc(-1, side, 1)
    ball = scene.body(-0.9j, speed, restitution=0, friction=mu)
    return [Figure("speed error", abs(abs(engine.last(scene, 300).v[ball]) * (1 / speed + 5 * mu / 0.9) - 1), 2e-3)]


def loop_the_loop(engine: Engine, rng: Random) -> list[Figure]:
    """A ball gets round a loop from 2.5 radii up. From h, lower, it leaves 2 (h - r) / 3 above the loop's centre."""

    def highest_in_the_loop(height: float) -> float:
        """The ball's centre comes down a slope of radius 4 to the origin, and into a loop of radius 1."""
        scene = Scene()
        scene.arc(-4.1 + 4j, 4j + hanging(4.1, -1), -0.1j)
        scene.arc(-0.1j, 1.1 + 1j, 1j + rect(1.1, 2))
        ball = scene.body(4j + hanging(4, -math.acos(1 - height / 4)), restitution=0)
        path = [f.x[ball] for f in engine.run(scene, 150)]
        entry = next((i for i, x in enumerate(path) if x.real > 0), 0)
        return max(x.imag for x in path[entry:])

    low = rng.uniform(1.5, 2.2)
    leaves = 2 * (low - 1) / 3
    apex = 1 + leaves + leaves * (1 - leaves**2) / 2
    return [
        Figure("short of the top m", abs(highest_in_the_loop(2.51) - 2), 1e-3),
        Figure("apex error m", abs(highest_in_the_loop(low) - apex), 2e-3),
    ]


def fine_bowl(engine: Engine, rng: Random) -> list[Figure]:
    """The joints of a bowl of n walls cost an elastic ball nothing, and a dead one only its speed into each wall."""
    count = rng.choice([512, 1024, 2000])
    walls = list(pairwise(hanging(1, math.pi * (i / count - 0.5)) for i in range(count + 1)))
    foot = sum(walls[count // 4]) / 2
    start = foot - 0.1 * foot / abs(foot)

    def loss(restitution: float, ticks: int) -> float:
        scene = Scene()
        for ends in walls:
            scene.wall(*ends)
        scene.body(start, restitution=restitution)
        return scene.energy_drift(engine.run(scene, ticks, every=ticks)) / (G * (0.9 + start.imag))

    return [Figure("elastic loss", loss(1, 600), 0.01), Figure("dead loss", loss(0, 60), 6 / count)]


CASES: list[Case] = [half_pipe, rough_ring, loop_the_loop, fine_bowl]
