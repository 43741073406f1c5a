"""Forces, drag, sliding and the tick rate."""

import math
from cmath import rect
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure, errors
from acceptance.mechanics import direction
from acceptance.scene import G, Scene, xy


def forces(engine: Engine, rng: Random) -> list[Figure]:
    """Gravity, a constant force and linear drag follow their closed forms."""
    scene, drag, push = Scene(), rng.uniform(0.2, 2), rect(30, rng.uniform(0, math.tau))
    scene.body(0, 3 + 4j, mass=2, force=xy(push))
    scene.body(100, 3 + 4j, drag=drag)
    a, terminal, decay = scene.gravity + push / 2, scene.gravity / drag, math.exp(-2 * drag)
    excess = 3 + 4j - terminal
    return errors(
        engine.last(scene, 120),
        {
            0: (2 * (3 + 4j) + 2 * a, 3 + 4j + 2 * a),
            1: (100 + 2 * terminal + excess * (1 - decay) / drag, terminal + excess * decay),
        },
        2e-3,
    )


def tick_rates(engine: Engine, rng: Random) -> list[Figure]:
    """The tick rate decides how often the world is reported, not what happens in it."""
    height, angle, ends = rng.uniform(1, 3), rng.uniform(0.5, 1.2), []
    for rate in (1, 30, 1000):
        scene = Scene(tick_rate=rate)
        scene.wall(-5, 5)
        scene.body(1j * height, 1, restitution=0.9)
        scene.body(100, 3 + 4j, drag=1)
        scene.string(scene.anchor(50), scene.body(50 - 1j * rect(1, angle)), 1)
        ends.append(engine.last(scene, 3 * rate).x)
    return [
        Figure(
            "positions differ by m", max(abs(x - y) for end in ends for x, y in zip(end, ends[-1], strict=True)), 5e-3
        )
    ]


def cloth(engine: Engine, rng: Random) -> list[Figure]:
    """On a table seen from above a ball runs v^2 / (2 a), stops dead, and moves off again at the gentlest touch."""
    scene, a, out = Scene(gravity=0), rng.uniform(0.1, 0.3), direction(rng, 4)
    scene.body(0, out, deceleration=a)
    scene.body(50, restitution=1)
    scene.body(46.8, 0.05, restitution=1)
    end = engine.last(scene, 4200)
    return [
        Figure("run error m", abs(end.x[0] - out / (2 * a)), 1e-4),
        Figure("speed left m/s", abs(end.v[0]), 1e-9),
        Figure("late touch error m", abs(end.x[1] - 50.5), 1e-6),
    ]


def friction(engine: Engine, rng: Random) -> list[Figure]:
    """A puck stops after v^2 / (2 mu g), and stays put on a slope gentler than its friction angle."""
    scene, mu, slope = Scene(), rng.uniform(0.2, 0.5), rect(1, math.radians(10))
    scene.wall(-1, 20)
    scene.wall(-10j - 5 * slope, -10j + 5 * slope)
    scene.body(0.1j, 4, friction=mu)
    scene.body(-10j + 0.1j * slope, friction=mu)
    end = engine.last(scene, 600)
    return [
        Figure("stopping distance error", abs(end.x[0].real / (8 / (mu * G)) - 1), 5e-3),
        Figure("creep m", abs(end.x[1] - (-10j + 0.1j * slope)), 1e-3),
    ]


def wall_joints(engine: Engine, rng: Random) -> list[Figure]:
    """A floor made of many segments is as smooth as one."""
    scene, speed = Scene(), rng.uniform(2, 9)
    for i in rng.sample(range(-1, 100), 101):
        scene.wall(*rng.sample([i * 0.5, (i + 1) * 0.5], 2))
    scene.body(0.1j, speed, restitution=0.9)
    return [Figure("velocity change m/s", max(abs(f.v[0] - speed) for f in engine.run(scene, 300)), 1e-2)]


CASES: list[Case] = [forces, tick_rates, cloth, friction, wall_joints]
