"""Bodies that are crushed, wedged, jammed or badly placed."""

import math
from cmath import rect
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure, errors
from acceptance.scene import Scene, escaped


def heavy_on_light(engine: Engine, rng: Random) -> list[Figure]:
    """A ball dropped on one a hundredth of its mass neither crushes it nor drives it through the floor."""
    scene = Scene()
    scene.wall(-5, 5)
    scene.body(0.1j, restitution=0)
    scene.body(1j * rng.uniform(1, 2), mass=100, restitution=0)
    frames = engine.run(scene, 300)
    return [
        Figure("deepest sinking m", max(max(0.1 - f.x[0].imag, 0.3 - f.x[1].imag) for f in frames), 0.02),
        Figure("sinking at rest m", abs(frames[-1].x[1] - 0.3j), 2e-3),
        Figure("speed at rest m/s", max(map(abs, frames[-1].v)), 1e-3),
    ]


def wedged(engine: Engine, rng: Random) -> list[Figure]:
    """A heavy ball does not squeeze between two pegs set a little closer than it is wide."""
    scene, half = Scene(), rng.uniform(0.17, 0.19)
    scene.body(1j, mass=100, restitution=0)
    scene.body(-half, fixed=True)
    scene.body(half, fixed=True)
    return errors(engine.last(scene, 300), {0: (1j * math.sqrt(0.04 - half * half), 0)}, 2e-3)


def jammed(engine: Engine, rng: Random) -> list[Figure]:
    """Elastic balls with no room to bounce meet endless impacts in no time, yet the world goes on and nothing gives."""
    flat, along = Scene(gravity=0), rng.uniform(0.5, 2)
    flat.box(2, 1)
    for i in range(10):
        flat.body(0.1 + 0.2 * i + 0.5j, 0 if i else 1, restitution=1)
    flat.wall(5j, 50 + 5j)
    flat.wall(5.2j, 50 + 5.2j)
    runner = flat.body(1 + 5.1j, complex(along, 1), restitution=1)
    frames = engine.run(flat, 600)
    stack = Scene()
    stack.wall(-5, 5)
    for i in range(10):
        stack.body(0.1j + 0.2j * i, restitution=1)
    standing = engine.run(stack, 600)
    return [
        Figure("channel error m", abs(frames[-1].x[runner] - (1 + 10 * along + 5.1j)), 1e-3),
        Figure("row moved m", max(abs(f.x[i] - frames[0].x[i]) for f in frames for i in range(10)), 2e-3),
        Figure("energy gained", flat.energy_gain(frames) / flat.energy(frames[0]), 1e-6),
        Figure(
            "stack moved m", max(abs(x - y) for f in standing for x, y in zip(f.x, standing[0].x, strict=True)), 2e-3
        ),
    ]


def bad_starts(engine: Engine, _: Random) -> list[Figure]:
    """Bodies on one spot part, and a string that starts too long is reeled in, by moving them and adding no speed."""
    scene = Scene(gravity=0)
    scene.body(0, restitution=1)
    scene.body(0, restitution=1)
    scene.string(scene.anchor(50), scene.body(51.5), 1)
    scene.string(scene.anchor(100), scene.anchor(105), 1)
    torn = scene.body(151)
    scene.string(scene.anchor(150), torn, 0.5)
    scene.string(scene.anchor(152), torn, 0.5)
    scene.body(200, -1, restitution=1)  # these two overlap but are already parting
    scene.body(200.1, 1, restitution=1)
    frames = engine.run(scene, 300)
    soon, end = frames[30], frames[-1]
    return [
        Figure("overlap left m", 0.2 - abs(soon.x[0] - soon.x[1]), 0.01),
        Figure("stretch left m", abs(soon.x[3] - 50) - 1, 0.01),
        Figure("torn body's offset m", abs(end.x[torn] - 151), 0.51),
        Figure("speed added m/s", max(abs(v - u) for f in frames for v, u in zip(f.v, frames[0].v, strict=True)), 0.01),
    ]


def crowded_start(engine: Engine, rng: Random) -> list[Figure]:
    """The half second for putting a start right holds for a crowd on one spot, for big bodies and for a long reel."""
    crowd, far = Scene(gravity=0), Scene(gravity=0)
    crowd.box(4, 4)
    for _ in range(100):
        crowd.body(2 + 2j)
    far.body(0, radius=5)
    far.body(rect(1, rng.uniform(0, math.tau)), radius=5)
    far.string(far.anchor(100), far.body(rng.uniform(105, 115)), 1)
    a, b = engine.last(crowd, 30), engine.last(far, 30)
    return [
        Figure("crowd's overlap", crowd.overlap(a), 0.1),
        Figure("escaped", escaped(a, 4, 4), 0),
        Figure("big overlap", far.overlap(b), 0.01),
        Figure("stretch", far.stretch(b), 0.01),
        Figure("speed added m/s", max(map(abs, a.v + b.v)), 0.01),
    ]


CASES: list[Case] = [heavy_on_light, wedged, jammed, bad_starts, crowded_start]
