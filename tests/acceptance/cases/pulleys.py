"""Strings that run round bodies or through eyes, and winches."""

import math
from cmath import phase, rect
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.mechanics import atwoods_machine, hanging
from acceptance.scene import DT, Frame, G, Scene, dot, wrap


def atwood(engine: Engine, rng: Random) -> list[Figure]:
    """The difference of two weights on a smooth wheel speeds up the sum of their masses."""
    left, right = rng.uniform(1, 3), rng.uniform(0.5, 3)
    start, end = engine.run(atwoods_machine(left, right, rng.uniform(0.2, 0.5)), 60, every=60)
    drop = 0.5j * G * (left - right) / (left + right)
    return [Figure("position error m", max(abs(end.x[0] - start.x[0] + drop), abs(end.x[1] - start.x[1] - drop)), 1e-6)]


def movable_pulley(engine: Engine, rng: Random) -> list[Figure]:
    """A load M on two falls, hauled by a weight m, rises at g (2 m - M) / (4 m + M). The weight sinks twice as far."""
    scene, load, weight = Scene(), rng.uniform(1, 4), rng.uniform(0.5, 3)
    block, hauler = scene.body(0.2 - 8j, radius=0.2, mass=load), scene.body(1 - 8j, mass=weight)
    route = [wrap(block, "ccw"), wrap(scene.body(0.7, radius=0.3, fixed=True), "cw")]
    scene.string(scene.anchor(0), hauler, 3 * 8 + math.pi * (0.2 + 0.3), over=route)
    start, end = engine.run(scene, 60, every=60)
    rise = 0.5j * G * (2 * weight - load) / (4 * weight + load)
    misses = end.x[block] - start.x[block] - rise, end.x[hauler] - start.x[hauler] + 2 * rise
    return [Figure("position error m", max(map(abs, misses)), 1e-6)]


def swinging_atwood(engine: Engine, rng: Random) -> list[Figure]:
    """When its counterweight is three times the bob, it keeps a second quantity besides energy (Tufillaro, 1986)."""
    scene = Scene()
    bob, weight = scene.body(hanging(1, rng.uniform(1.2, 1.5)), radius=0), scene.body(3 - 2j, radius=0, mass=3)
    scene.string(bob, weight, 1 + 3 + 2, over=[wrap(scene.anchor(0)), wrap(scene.anchor(3))])
    frames = engine.run(scene, 600)

    def invariant(frame: Frame) -> float:
        """Only its size, since a turn of the bob round the eye changes its sign."""
        x, v = frame.x[bob], frame.v[bob]
        r, half = abs(x), rect(1, phase(1j * x) / 2)
        outward, across = dot(v, x) / r, dot(v, 1j * x) / r
        return abs(r * across * (outward * half.real - across * half.imag / 2) + G * r * r * half.imag * half.real**2)

    return [
        Figure("energy drift", scene.energy_drift(frames) / (3 * G), 1e-3),
        Figure("invariant's drift", max(abs(invariant(f) / invariant(frames[0]) - 1) for f in frames), 5e-3),
    ]


def three_weights(engine: Engine, rng: Random) -> list[Figure]:
    """A weight M, tied over a peg on each side to a weight m, settles where its strings slope at sin a = M / 2 m."""
    scene, slope, r = Scene(), rng.uniform(0.3, 0.7), rng.uniform(0.05, 0.2)
    middle = scene.body(1j * r, mass=2 * math.sin(slope), drag=3)
    for side, turn in ((-1, "ccw"), (1, "cw")):
        peg, weight = scene.body(side, radius=r, fixed=True), scene.body(side * (1 + r) - 2j, drag=3)
        scene.string(middle, weight, 1 + r * math.pi / 2 + 2, over=[wrap(peg, turn)])
    height = r / math.cos(slope) - math.tan(slope)
    return [Figure("position error m", abs(engine.last(scene, 1200).x[middle] - 1j * height), 1e-3)]


def galileos_peg(engine: Engine, rng: Random) -> list[Figure]:
    """A string that meets a peg bends round it, at its full length and with no loss, swing after swing."""
    scene, depth, r, angle = Scene(), rng.uniform(0.3, 0.5), rng.uniform(0.02, 0.08), rng.uniform(0.5, 0.8)
    bob, peg = scene.body(hanging(1, -angle), radius=0.03), complex(r, -depth)
    scene.body(peg, radius=r, fixed=True)
    scene.string(scene.anchor(0), bob, 1, wraps=True)
    frames = engine.run(scene, 3600)

    def route_length(x: complex) -> float:
        if x.real <= 0:
            return abs(x)
        tangent = math.sqrt(abs(x - peg) ** 2 - r * r)
        return depth + r * (phase(1j * (x - peg)) + math.atan2(r, tangent)) + tangent

    return [
        Figure("length error m", max(abs(route_length(f.x[bob]) - 1) for f in frames), 1e-4),
        Figure("energy drift", scene.energy_drift(frames) / (G * (1 - math.cos(angle))), 1e-3),
    ]


def tetherball(engine: Engine, rng: Random) -> list[Figure]:
    """A ball that winds its string on a pole keeps its speed, so the square of the free length falls at 2 r v."""
    scene, r, speed = Scene(gravity=0), rng.uniform(0.04, 0.05), rng.uniform(2.5, 3)
    ball, pole = scene.body(complex(2, -r), 1j * speed, radius=0), scene.body(0, radius=r, fixed=True)
    scene.string(scene.anchor(complex(-r, 3)), ball, 3 + r * math.pi / 2 + 2, over=[wrap(pole, "ccw")])
    end, free = engine.last(scene, 600), math.sqrt(2**2 - 2 * r * speed * 10)
    return [
        Figure("position error m", abs(end.x[ball] - complex(free, -r) * rect(1, (2 - free) / r)), 5e-3),
        Figure("speed error", abs(abs(end.v[ball]) / speed - 1), 1e-4),
    ]


def trampoline(engine: Engine, rng: Random) -> list[Figure]:
    """A slack string with e = 1 lets a ball fall until it is taut round it, and then is a perfect floor."""
    scene, r, top, slope = Scene(), rng.uniform(0.1, 0.3), rng.uniform(1, 2), rng.uniform(0.3, 0.7)
    ball, tangent = scene.body(1j * top, radius=r), (1 - r * math.sin(slope)) / math.cos(slope)
    scene.string(scene.anchor(-1), scene.anchor(1), 2 * (tangent + r * slope), wraps=True, restitution=1)
    bottom = r / math.cos(slope) - math.tan(slope)
    period = math.sqrt(8 * (top - bottom) / G)
    misses = (f.x[ball] - 1j * (top - G / 2 * math.remainder(f.tick * DT, period) ** 2) for f in engine.run(scene, 180))
    return [Figure("position error m", max(map(abs, misses)), 1e-5)]


def through_a_hole(engine: Engine, rng: Random) -> list[Figure]:
    """A puck stays on its circle when the pull on the far end of its string is m v^2 / r."""
    scene, pull, r = Scene(gravity=0), rng.uniform(2, 8), rng.uniform(0.5, 1)
    spin = math.sqrt(pull / r)
    puck, weight = scene.body(r, 1j * spin * r, radius=0), scene.body(-3j, radius=0, mass=2, force=[0, -pull])
    scene.string(puck, weight, r + 3, over=[wrap(scene.anchor(0))])
    return [Figure("position error m", abs(engine.last(scene, 600).x[puck] - rect(r, 10 * spin)), 5e-3)]


def winch(engine: Engine, rng: Random) -> list[Figure]:
    """A winch keeps to its speed and its stop, and leaves a whirling bob its angular momentum."""
    scene, speed, stop = Scene(gravity=0), rng.uniform(1, 2), rng.uniform(0.3, 0.6)
    bob = scene.body(1, 1j * speed, radius=0)
    scene.string(scene.anchor(0), bob, 1, reel={"to": stop, "speed": 0.2})
    frames = engine.run(scene, 420, every=60)
    return [
        Figure("length error m", max(abs(abs(f.x[bob]) - max(stop, 1 - 0.2 * f.tick * DT)) for f in frames), 1e-4),
        Figure("speed error", abs(abs(frames[-1].v[bob]) * stop / speed - 1), 1e-4),
    ]


def shortened_pendulum(engine: Engine, rng: Random) -> list[Figure]:
    """Wound in slowly, a small swing keeps its energy over its frequency, so its angle grows as l^-3/4 (Rayleigh)."""
    scene, angle, stop = Scene(), rng.uniform(0.05, 0.1), rng.uniform(0.5, 0.7)
    bob = scene.body(hanging(1, angle))
    scene.string(scene.anchor(0), bob, 1, reel={"to": stop, "speed": 0.01})
    widest = max(phase(1j * f.x[bob]) for f in engine.run(scene, 3300)[3060:])
    return [Figure("angle error", abs(widest / angle * stop**0.75 - 1), 0.01)]


CASES: list[Case] = [
    atwood,
    movable_pulley,
    swinging_atwood,
    three_weights,
    galileos_peg,
    tetherball,
    trampoline,
    through_a_hole,
    winch,
    shortened_pendulum,
]
