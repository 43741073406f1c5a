"""Gases and piles."""

import math
from cmath import rect
from itertools import accumulate
from random import Random

from acceptance.crowds import gas_scene, pile_scene
from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.scene import Frame, G, Scene, escaped


def energy_rise(scene: Scene, frames: list[Frame]) -> float:
    """The most that the energy climbs above any earlier value, as a share of the first (the floor is at y = 0)."""
    energies = [scene.energy(f) for f in frames]
    return max(e - low for e, low in zip(energies, accumulate(energies, min), strict=True)) / energies[0]


def elastic_gas(engine: Engine, rng: Random) -> list[Figure]:
    """A minute of 400 elastic discs changes their energy by nothing, with or without gravity."""
    figures = []
    for label, gravity, speed, limit in [("weightless", 0j, 3, 1e-6), ("falling", -G * 1j, 10, 2e-3)]:
        scene = gas_scene(rng, 20, gravity, speed)
        frames = engine.run(scene, 3600, every=60)
        figures += [
            Figure(f"{label} drift", scene.energy_drift(frames) / scene.energy(frames[0]), limit),
            Figure("overlap", max(map(scene.overlap, frames)), 0.01),
            Figure("escaped", escaped(frames[-1], 8, 8), 0),
        ]
    return figures


def pile(engine: Engine, rng: Random) -> list[Figure]:
    """A thousand discs poured 25 deep come to rest without sinking into each other."""
    scene = pile_scene(rng, 40, 25)
    frames = engine.run(scene, 1200, every=20)
    return [
        Figure("overlap at rest", scene.overlap(frames[-1]), 0.03),
        Figure("speed at rest m/s", max(map(abs, frames[-1].v)), 0.01),
        Figure(
            "sunk into the floor",
            max(1 - x.imag / b["radius"] for x, b in zip(frames[-1].x, scene.bodies, strict=True)),
            0.03,
        ),
        Figure("energy gained", scene.energy_gain(frames) / scene.energy(frames[0]), 1e-3),
        Figure("escaped", escaped(frames[-1], 10, 7.25), 0),
    ]


def lively_pile(engine: Engine, rng: Random) -> list[Figure]:
    """Rubber balls, and grains a millimetre in radius, only ever lose energy, and settle as any other pile does."""
    figures = []
    for label, size, e, ticks in [("rubber", 1, rng.uniform(0.9, 0.95), 1200), ("grains", 0.01, 0.3, 120)]:
        scene = Scene()
        scene.box(2.5 * size, 4 * size)
        for i in range(100):
            x = complex(i % 10 + 0.5 + rng.uniform(-0.01, 0.01), i // 10 + 0.5) * 0.25 * size
            scene.body(
                x,
                rect(0.5 * math.sqrt(size), rng.uniform(0, math.tau)),
                rng.uniform(0.08, 0.12) * size,
                restitution=e,
                friction=0.3,
            )
        frames = engine.run(scene, ticks)
        figures += [
            Figure(f"{label}: energy rise", energy_rise(scene, frames), 5e-3),
            Figure("overlap at rest", scene.overlap(frames[-1]), 0.03),
            Figure("speed at rest m/s", max(map(abs, frames[-1].v)), 0.01),
            Figure("escaped", escaped(frames[-1], 2.5 * size, 4 * size), 0),
        ]
    return figures


def boulder(engine: Engine, rng: Random) -> list[Figure]:
    """A ball 100 times as wide as the gravel it lands on, and 10,000 times as heavy, drives none through a wall."""
    scene = Scene()
    scene.box(3, 4)
    for i in range(600):
        scene.body(
            complex(0.9 + i % 60 * 0.021 + rng.uniform(0, 5e-4), 0.011 + i // 60 * 0.021),
            radius=0.01,
            mass=0.01,
            restitution=0.3,
            friction=0.3,
        )
    scene.body(1.5 + 2j, radius=1, mass=100, restitution=0.3, friction=0.3)
    frames = engine.run(scene, 300, every=2)
    return [
        Figure("escaped", max(escaped(f, 3, 4) for f in frames), 0),
        Figure("energy rise", energy_rise(scene, frames), 5e-3),
    ]


def determinism(engine: Engine, rng: Random) -> list[Figure]:
    """Every run prints the same bytes, whatever the number of threads."""
    scene = pile_scene(rng, 60, 40)
    for i in range(0, 2400, 7):
        scene.string(i, i + 1, 0.4 if (i + 1) % 60 else 20, restitution=0.5)
    outputs = {engine.output(scene, 240, every=240, threads=threads) for threads in (1, 1, 2, 3)}
    return [Figure("other outputs", len(outputs) - 1, 0)]


CASES: list[Case] = [elastic_gas, pile, lively_pile, boulder, determinism]
