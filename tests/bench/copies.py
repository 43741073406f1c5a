"""Prints a Markdown table of how many steps of a pendulum swing-up a CPU-second buys, client and server together."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import cycle
from typing import Any

import gymnasium
import numpy as np
import pymunk
import tautline
import tautline.gym
from tautline.gym import SWING_UP

from bench import engines
from bench.markdown import print_head, print_row, two_digits
from bench.network import cpu_seconds
from bench.served import parser_for

FORCE = SWING_UP.actions["bob.force.x"]
EPISODE = 200  # Steps.


class HandWritten(gymnasium.Env):
    """The task as one would write it for a single world, with no arrays but the observation."""

    action_space = gymnasium.spaces.Box(-1, 1, (1,))
    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (4,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        angle, spin = self.np_random.uniform(-math.pi, math.pi), self.np_random.uniform(-1, 1)
        x, y = math.sin(angle), math.cos(angle)
        self.place((x, y), (y * spin, -x * spin))
        return np.array([x, y, y * spin, -x * spin], np.float32), {}

    def step(self, action):
        (x, y), (vx, vy) = self.push(FORCE * max(-1, min(float(action[0]), 1)))
        return np.array([x, y, vx, vy], np.float32), y, False, False, {}


class InPymunk(HandWritten):
    def __init__(self):
        self.space = pymunk.Space()
        self.space.gravity = (0, -9.81)
        self.bob = pymunk.Body(1, math.inf)
        self.bob.position = (0, -1)
        self.space.add(self.bob, pymunk.Circle(self.bob, 0.12), pymunk.PinJoint(self.space.static_body, self.bob))

    def place(self, position, velocity):
        self.bob.position, self.bob.velocity = position, velocity

    def push(self, force):
        for _ in range(SWING_UP.ticks):
            self.bob.force = (force, 0)  # Each step clears it.
            self.space.step(1 / 60)
        return self.bob.position, self.bob.velocity


class InLockStep(HandWritten):
    def __init__(self, host):
        self.host = host

    def place(self, position, velocity):
        self.host.place("bob", position, velocity)

    def push(self, force):
        bob = self.host.step(SWING_UP.ticks, tautline.Batch().set_force("bob", (force, 0))).body("bob")
        return bob.position, bob.velocity


def actions_for(env: Any) -> Iterator[np.ndarray]:
    env.reset(seed=1)
    env.action_space.seed(1)
    return cycle([env.action_space.sample() for _ in range(101)])


def episodes_of_one(env: gymnasium.Env) -> Callable[[], int]:
    actions = actions_for(env)

    def run() -> int:
        env.reset()
        for _ in range(EPISODE):
            env.step(next(actions))
        return EPISODE

    return run


def steps_of_many(envs: gymnasium.vector.VectorEnv) -> Callable[[], int]:
    actions = actions_for(envs)
    return lambda: len(envs.step(next(actions))[0])


def measure(run: Callable[[], int], server: int, seconds: float) -> tuple[float, float]:
    """Steps for each second of CPU time, and for each of real time."""
    time.sleep(0.1)  # The server's threads come to rest.
    steps, start, cpu = 0, time.monotonic(), time.process_time() + cpu_seconds(server)
    while (elapsed := time.monotonic() - start) < seconds:
        steps += run()
    return steps / (time.process_time() + cpu_seconds(server) - cpu), steps / elapsed


def main() -> None:
    parser = parser_for("copies", __doc__)
    parser.add_argument("--seconds", type=float, default=2, help="of each run")
    parser.add_argument("--runs", type=int, default=3, help="the cases take turns, and each one's best counts")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORDS", help="beside pymunk, the cases with these")
    args = parser.parse_args()
    with ExitStack() as cleanup:
        server = cleanup.enter_context(tautline.launch(SWING_UP.scene, program=engines.tautline(args.build)))
        place = {"address": server.address, "host_token": server.host_token}

        def many(task: str, count: int) -> Callable[[], int]:
            envs = gymnasium.make_vec(f"tautline/{task}-v0", count, **place)
            return steps_of_many(cleanup.enter_context(closing(envs)))

        cases = {
            "`Client.step`, one world": lambda: episodes_of_one(InLockStep(server.join("host"))),
            "`Env`": lambda: episodes_of_one(cleanup.enter_context(tautline.gym.Env(SWING_UP, **place))),
            "`VectorEnv` of 64": lambda: many("SwingUp", 64),
            "`VectorEnv` of 256": lambda: many("SwingUp", 256),
            "`VectorEnv` of 4,096": lambda: many("SwingUp", 4096),
            "The crane, 256": lambda: many("Crane", 256),
            "Ball in cup, 256": lambda: many("BallInCup", 256),
        }
        runs = {f"pymunk {pymunk.version}, in process": episodes_of_one(InPymunk())}
        runs |= {name: make() for name, make in cases.items() if any(words in name for words in args.only)}
        rounds = [[measure(run, server.process.pid, args.seconds) for run in runs.values()] for _ in range(args.runs)]
    best = np.max(rounds, axis=0)
    print_head("Environment", "Steps a CPU-second", "Times pymunk's swing-up", "Steps a second")
    for name, (by_cpu, by_clock) in zip(runs, best, strict=True):
        print_row(name, f"{round(by_cpu, -2):,.0f}", two_digits(by_cpu / best[0][0]), f"{round(by_clock, -2):,.0f}")


if __name__ == "__main__":
    main()
