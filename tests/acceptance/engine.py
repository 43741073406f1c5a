"""Runs scenes through `PROGRAM simulate`."""

import json
import math
import os
import resource
import subprocess
import tempfile
from collections.abc import Mapping, Sequence

from acceptance.scene import Frame, Json, Scene


class RunFailed(Exception):
    """The program crashed, hung, or printed something other than the documented output."""


class Engine:
    """A program that speaks the `simulate` contract."""

    def __init__(self, program: str, timeout: float = 120, settings: Mapping[str, str] | None = None) -> None:
        self.program = program
        self.environment = {**os.environ, **(settings or {})}
        self.timeout = timeout
        self.cpu_seconds = 0.0  # of the latest run; for benchmarks, never for a test

    def output(self, scene: Scene, ticks: int, every: int = 1, threads: int = 1, flags: Sequence[str] = ()) -> bytes:
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            file.write(scene.text())
            file.flush()
            counts = ["--ticks", str(ticks), "--every", str(every), "--threads", str(threads)]
            return self.ask("simulate", file.name, *counts, *flags)

    def ask(self, *words: str) -> bytes:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        try:
            done = subprocess.run(
                [self.program, *words], capture_output=True, env=self.environment, timeout=self.timeout, check=False
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise RunFailed(str(error)) from error
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        if done.returncode != 0:
            raise RunFailed(f"exit status {done.returncode}: {done.stderr.decode(errors='replace')[-200:]}")
        return done.stdout

    def run(self, scene: Scene, ticks: int, every: int = 1) -> list[Frame]:
        try:
            lines = map(json.loads, self.output(scene, ticks, every).splitlines())
            frames = [
                Frame(
                    line["tick"],
                    [complex(*b["position"]) for b in line["bodies"]],
                    [complex(*b["velocity"]) for b in line["bodies"]],
                )
                for line in lines
            ]
        except (ValueError, KeyError, TypeError) as error:
            raise RunFailed(f"unreadable output: {error!r}") from error
        if [f.tick for f in frames] != sorted({*range(0, ticks, every), ticks}):
            raise RunFailed("the ticks printed are not the ticks asked for")
        for frame in frames:
            if len(frame.x) != len(scene.bodies):
                raise RunFailed(f"tick {frame.tick} has {len(frame.x)} of {len(scene.bodies)} bodies")
            if not math.isfinite(sum(map(abs, frame.x + frame.v))):
                raise RunFailed(f"tick {frame.tick} holds a NaN or an infinity")
        return frames

    def last(self, scene: Scene, ticks: int) -> Frame:
        return self.run(scene, ticks, every=ticks)[-1]

    def readings(self, scene: Scene, ticks: int, every: int = 1) -> list[Json]:
        """The printed lines, with their events and tensions."""
        printed = self.output(scene, ticks, every, flags=["--events", "--tensions"])
        return [json.loads(line) for line in printed.splitlines()]

    def tensions(self, scene: Scene, ticks: int, kind: str = "strings") -> list[float]:
        """N at the last tick, in each of the strings, rods or springs."""
        return [part["tension"] for part in self.readings(scene, ticks, every=ticks)[-1][kind]]
