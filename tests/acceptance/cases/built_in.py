"""The built-in scenes do what their titles tell people to try."""

import json
import math
from random import Random

from acceptance.engine import Engine
from acceptance.figure import Case, Figure
from acceptance.scene import Frame, G, Json, Scene, dot, xy


class BuiltIn(Scene):
    """One of the program's own scenes, whose parts can be changed by name."""

    def __init__(self, engine: Engine, name: str) -> None:
        super().__init__()
        self.file: Json = json.loads(engine.ask("scenes", name))
        self.bodies = self.file["bodies"]

    def text(self) -> str:
        return json.dumps(self.file)

    def part(self, name: str, kind: str = "bodies") -> Json:
        return next(part for part in self.file[kind] if part["name"] == name)

    def index(self, name: str) -> int:
        return self.bodies.index(self.part(name))

    def path(self, name: str, frames: list[Frame]) -> list[complex]:
        index = self.index(name)
        return [frame.x[index] for frame in frames]

    def height_of_line(self, name: str) -> float:
        zone = self.part(name, "zones")
        return float(zone["min"][1] + zone["max"][1]) / 2


def span(values: list[float]) -> float:
    return max(values) - min(values)


def try_atwood(engine: Engine, rng: Random) -> list[Figure]:
    scene, mass = BuiltIn(engine, "atwood"), rng.uniform(0.95, 3)
    scene.part("slow-heavy")["mass"] = mass
    start, end = scene.path("slow-heavy", engine.run(scene, 60, every=60))
    return [Figure("fall error m", abs(start - end - 0.5j * G * (mass - 1) / (mass + 1)), 1e-6)]


def try_block_and_tackle(engine: Engine, _: Random) -> list[Figure]:
    scene = BuiltIn(engine, "block-and-tackle")
    frames = engine.run(scene, 1800, every=60)
    load, weight = (span([x.imag for x in scene.path(name, frames)]) for name in ("load", "weight"))
    return [
        Figure("ratio error", abs(weight / load - 4), 1e-3),
        Figure("speed left m/s", max(map(abs, frames[-1].v)), 1e-3),
    ]


def try_galileos_peg(engine: Engine, rng: Random) -> list[Figure]:
    scene = BuiltIn(engine, "galileos-peg")
    scene.part("peg")["position"][1] = rng.uniform(3, 5)
    highest = max(x.imag for x in scene.path("bob", engine.run(scene, 240)) if x.real > 0)
    return [Figure("off the line m", abs(highest - scene.height_of_line("level")), 5e-3)]


def try_tetherball(engine: Engine, _: Random) -> list[Figure]:
    scene = BuiltIn(engine, "tetherball")
    frames = engine.run(scene, 3600, every=10)
    speeds = [abs(frame.v[scene.index("ball")]) for frame in frames]
    return [
        Figure("speed change", span(speeds) / speeds[0], 0.01),
        Figure("nearest to the pole m", min(map(abs, scene.path("ball", frames))), 1),
    ]


def try_slingshot(engine: Engine, rng: Random) -> list[Figure]:
    scene = BuiltIn(engine, "slingshot")
    stone, rest = scene.part("stone"), engine.last(scene, 600)
    for body, x in zip(scene.bodies, rest.x, strict=True):
        body["position"] = xy(x)
    scene.part("sling", "strings").update(over=[], wraps=True)
    stone.update(position=[-2, rng.uniform(-0.3, 0.3)], velocity=[-7, 0])
    thrown = max(frame.v[scene.index("stone")].real for frame in engine.run(scene, 90))
    return [Figure("speed lost", 1 - thrown / 7, 0.3)]


def try_puck(engine: Engine, _: Random) -> list[Figure]:
    scene = BuiltIn(engine, "puck")
    frames, puck = engine.run(scene, 3600, every=10), scene.index("puck")
    areas, distances = [dot(1j * f.x[puck], f.v[puck]) for f in frames], [abs(f.x[puck]) for f in frames]
    return [
        Figure("angular momentum's change", span(areas) / abs(areas[0]), 1e-3),
        Figure("nearest over farthest", min(distances) / max(distances), 0.6),
    ]


def try_coupled_springs(engine: Engine, _: Random) -> list[Figure]:
    scene = BuiltIn(engine, "coupled-springs")
    outer, middle = (scene.part(name, "springs")["stiffness"] for name in ("left-spring", "coupling"))
    handed_over = round(60 * math.pi / (math.sqrt(outer + 2 * middle) - math.sqrt(outer)))
    frames = engine.run(scene, handed_over + 45)[-90:]
    left, right = (span([x.real for x in scene.path(name, frames)]) for name in ("left", "right"))
    return [Figure("left's swing over right's", left / right, 0.2)]


def try_resonance(engine: Engine, _: Random) -> list[Figure]:
    tunes, figures = {"soft": 0.6, "tuned": 0.8, "stiff": 1}, []
    for in_tune, frequency in tunes.items():
        scene = BuiltIn(engine, "resonance")
        scene.part("shaker")["drive"]["frequency"] = frequency
        frames = engine.run(scene, 1500, every=5)[-60:]
        swings = {name: span([x.imag for x in scene.path(name, frames)]) for name in tunes}
        answer = swings.pop(in_tune)
        figures.append(Figure(f"the others over {in_tune}", max(swings.values()) / answer, 0.2))
    return figures


def try_kapitza(engine: Engine, _: Random) -> list[Figure]:
    scene = BuiltIn(engine, "kapitza")
    pivot = scene.part("pivot")

    def deepest() -> float:
        return float(pivot["position"][1]) - min(x.imag for x in scene.path("bob", engine.run(scene, 900, every=5)))

    shaken = deepest()
    pivot["drive"]["frequency"] = 5
    return [Figure("below the pivot m", shaken, 0), Figure("above it at 5 Hz m", -deepest(), 0)]


def try_truss_bridge(engine: Engine, rng: Random) -> list[Figure]:
    scene = BuiltIn(engine, "truss-bridge")

    def farthest_move() -> float:
        frames = engine.run(scene, 120, every=10)
        joints = [scene.path(body["name"], frames) for body in scene.bodies if body["name"] != "load"]
        return max(abs(x - path[0]) for path in joints for x in path)

    whole = farthest_move()
    scene.file["rods"].remove(rng.choice(scene.file["rods"]))
    return [Figure("sag m", whole, 0.01), Figure("whole over cut", whole / farthest_move(), 0.01)]


def try_loop_the_loop(engine: Engine, _: Random) -> list[Figure]:
    scene, centre, ramp_centre = BuiltIn(engine, "loop-the-loop"), 2j, -2 + 7j
    radius = scene.part("ball")["radius"]

    def gap_in_the_loop(over_the_line: float) -> float:
        depth = ramp_centre.imag - scene.height_of_line("least-height") - over_the_line
        scene.part("ball")["position"] = xy(ramp_centre - complex(math.sqrt((7 - radius) ** 2 - depth**2), depth))
        return max(2 - radius - abs(x - centre) for x in scene.path("ball", engine.run(scene, 180)))

    return [
        Figure("gap from above m", gap_in_the_loop(0.05), 1e-3),
        Figure("overlap from below m", -gap_in_the_loop(-0.3), -0.01),
    ]


CASES: list[Case] = [
    try_atwood,
    try_block_and_tackle,
    try_galileos_peg,
    try_tetherball,
    try_slingshot,
    try_puck,
    try_coupled_springs,
    try_resonance,
    try_kapitza,
    try_truss_bridge,
    try_loop_the_loop,
]
