"""Lock-step: exact states, events, barriers and going back."""

import json
import math
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import tautline
from pytest import approx
from tautline import Batch, Refused, Subscription, TimedOut

G = 9.81
DROP = {
    "bodies": [{"name": "ball", "position": [0, 5.5], "mass": 2, "restitution": 0.5}],
    "walls": [{"name": "floor", "a": [-5, 0], "b": [5, 0]}],
    "zones": [{"name": "band", "min": [-1, 3], "max": [1, 4]}],
}


def bits(numbers):
    return [struct.pack("d", number) for number in numbers]


@pytest.mark.parametrize("scene", ["playground", "double-pendulum", "gas"])
def test_steps_end_in_the_same_bits_as_simulate(program, scene):
    printed = subprocess.check_output([program, "simulate", scene, "--ticks", "200", "--every", "200"], timeout=120)
    expected = json.loads(printed.splitlines()[-1])
    with tautline.launch(scene) as server:
        host = server.join("host")
        host.step(150)
        for _ in range(50):
            world = host.step()
    assert (world.tick, world.time) == (200, expected["time"])
    assert list(world.bodies) == [body["id"] for body in expected["bodies"]]
    assert bits(world.motions) == bits(n for body in expected["bodies"] for n in body["position"] + body["velocity"])


def test_a_step_gives_the_events_on_the_way(tautline_room):
    host = tautline_room.start(DROP)
    entered, left, impact = host.step(70).events
    assert (entered.kind, entered.subject.name, entered.other.name) == ("entered", "ball", "band")
    assert left.kind == "left"
    assert (impact.kind, impact.other.kind, impact.other.name) == ("impact", "wall", "floor")
    assert impact.time == approx(math.sqrt(2 * 5 / G), abs=1e-3)
    assert impact.impulse == approx(1.5 * 2 * math.sqrt(2 * G * 5), rel=1e-3)
    assert impact.normal == approx((0, 1))

    host.reset()
    assert [event.kind for event in host.step(70, events=Subscription(impacts=True)).events] == ["impact"]
    host.reset()
    assert host.step(70, events=Subscription()).events == ()


def test_edits_apply_before_the_step(tautline_room, puck):
    host = tautline_room.start(puck)
    pieces = [{"bodies": [{"position": [0, y]}]} for y in (5, 9)]
    world = host.step(60, Batch().push("puck", (4, 0)).add(pieces[0]).add(pieces[1]))
    assert world.body("puck").position == approx((2, 0))
    assert world.added.bodies == (2, 3)
    assert world.body(3).position == (0, 9)
    assert host.latest().tick == 60


def test_a_refused_edit_stops_the_step(tautline_room, puck):
    host = tautline_room.start(puck)
    with pytest.raises(Refused, match="nobody"):
        host.step(5, Batch().push("puck", (1, 0)).push("nobody", (1, 0)))
    world = host.state()
    assert (world.tick, world.body("puck").velocity) == (0, (0, 0))


def test_step_until_stops_at_the_first_tick_that_will_do(tautline_room):
    host = tautline_room.start(DROP)
    world = host.step_until(lambda world: world.body("ball").velocity.y > 0, 200)
    assert world.tick == math.ceil(60 * math.sqrt(2 * 5 / G))
    assert [event.kind for event in world.events] == ["entered", "left", "impact"]
    with pytest.raises(TimedOut, match="3 ticks"):
        host.step_until(lambda _: False, 3)
    assert host.state().tick == world.tick + 3


def test_reset_restore_and_rewind_are_exact(tautline_room):
    host = tautline_room.start("double-pendulum")
    early = host.step(30)
    host.save("early")
    late = host.step(90)
    for go_back, ticks in [(lambda: host.restore("early"), 90), (host.reset, 120), (lambda: host.rewind(30), 90)]:
        assert go_back().epoch > early.epoch
        assert bits(host.step(ticks).motions) == bits(late.motions)


def test_many_steps_may_be_sent_ahead(tautline_room, puck):
    host = tautline_room.start(puck)
    steps = [host.step_async() for _ in range(40)]
    assert [step.result().tick for step in steps] == list(range(1, 41))


def test_threads_share_a_client(tautline_room, puck):
    host = tautline_room.start(puck, data=None)
    with ThreadPoolExecutor(12) as pool:
        worlds = list(pool.map(lambda _: host.step(1, Batch().push("puck", (2, 0))), range(600)))
    assert sorted(world.tick for world in worlds) == list(range(1, 601))
    assert all(world.body("puck").velocity.x == world.tick for world in worlds)


@pytest.mark.parametrize("first", [0, 1])
def test_a_barrier_applies_edits_in_its_own_order(tautline_room, puck, first):
    host = tautline_room.start(puck)
    bots = [tautline_room.player("ann"), tautline_room.player("bob")]
    edits = [Batch().place("puck", (1, 1)), Batch().push("puck", (2, 0))]
    host.set_barrier(["ann", "bob"], timeout=60)

    waiting = bots[first].step_async(60, edits[first])
    assert bots[first].state().tick == 0
    world = bots[1 - first].step(60, edits[1 - first])
    assert world.body("puck").position == approx((2, 1))  # The other order would end at rest.
    assert waiting.result().motions == world.motions


def test_a_barrier_names_who_is_missing(tautline_room, puck):
    host = tautline_room.start(puck)
    host.set_barrier(["ann", "bob"], timeout=0.05)
    with pytest.raises(Refused, match='"bob" did not reach') as refused:
        tautline_room.player("ann").step()
    assert refused.value.reason == "BARRIER_TIMEOUT"
    host.set_barrier([])
    assert host.step().tick == 1


def test_a_world_at_rest_keeps_its_bodies_while_its_clock_runs(tautline_room):
    scene = {"gravity": [0, 0], "bodies": [{"name": "ball", "position": [3, 4]}]}
    host = tautline_room.start(scene, clock="realtime")
    assert host.wait_for_tick(host.latest().tick + 12).body("ball").position == (3, 4)
    host.push("ball", (1, 0))
    assert host.wait_until(lambda world: world.body("ball").position.x > 3).body("ball").velocity == (1, 0)
