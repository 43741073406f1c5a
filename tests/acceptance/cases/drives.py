"""Fixed bodies that are shaken, and what they move."""

import math
from cmath import phase, rect
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.scene import DT, G, Json, Scene, xy


def shaking(w: float, amplitude: complex) -> Json:
    """The drive that moves a body by `amplitude` sin(w t)."""
    return {"frequency": w / math.tau, "sine": xy(amplitude)}


def piston(engine: Engine, rng: Random) -> list[Figure]:
    """Nothing slows a driven disc, so an elastic ball at rest flies off it at twice its speed."""
    scene, w, gap = Scene(gravity=0), math.tau * rng.uniform(0.5, 2), rng.uniform(0.1, 0.3)
    disc = scene.body(0, fixed=True, restitution=1, drive=shaking(w, 0.5))
    ball = scene.body(0.2 + gap, restitution=1)
    end, flight, speed = engine.last(scene, 60), 1 - math.asin(gap / 0.5) / w, 2 * w * math.sqrt(0.5**2 - gap**2)
    return [
        Figure("disc's error m", abs(end.x[disc] - 0.5 * math.sin(w)), 1e-9),
        Figure("ball's error", abs(end.x[ball] - (0.2 + gap + speed * flight)) / speed, 1e-3),
    ]


def resonance(engine: Engine, rng: Random) -> list[Figure]:
    """Once drag has worn its start away, a weight on a spring follows the hook times k / (k - w^2 + i w drag)."""
    scene, w, stiffness = Scene(gravity=0), rng.uniform(4, 6), 25
    weight = scene.body(2, drag=1)
    scene.spring(scene.anchor(0, drive=shaking(w, 0.05)), weight, 2, stiffness)
    response = 0.05 * stiffness / (stiffness - w * w + 1j * w)
    misses = (f.x[weight] - 2 - (response * rect(1, w * f.tick * DT)).imag for f in engine.run(scene, 1800)[1500:])
    return [Figure("steady error", max(map(abs, misses)) / abs(response), 5e-3)]


def kapitza(engine: Engine, rng: Random) -> list[Figure]:
    """A rod stands upright on a pivot that shakes up and down, if the pivot's top speed is over sqrt(2 g l)."""
    amplitude, tilt = rng.uniform(0.03, 0.06), 0.05

    def widest_tilt(share_of_threshold: float) -> float:
        scene, speed = Scene(), share_of_threshold * math.sqrt(2 * G)
        pivot = scene.anchor(0, drive=shaking(speed / amplitude, 1j * amplitude))
        along = 1j * rect(1, tilt)
        bob = scene.body(along, along * speed * math.cos(tilt))  # Any speed across the rod would widen its sway.
        scene.rod(pivot, bob, 1)
        return max(abs(phase((f.x[bob] - f.x[pivot]) / 1j)) for f in engine.run(scene, 600))

    return [
        Figure("tilt gained 5% above", widest_tilt(1.05) / tilt - 1, 0.2),
        Figure("short of level 5% below", max(0, math.pi / 2 - widest_tilt(0.95)), 0),
    ]


CASES: list[Case] = [piston, resonance, kapitza]
