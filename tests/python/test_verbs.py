"""Building, people, events, the clock and rooms."""

import json
import time

import pytest
import tautline
from pytest import approx
from tautline import Batch, Box, Circle, Disconnected, Refused, Subscription, Vec2

HANGING = {
    "bodies": [
        {"name": "hook", "position": [0, 2], "radius": 0, "fixed": True},
        {"name": "bob", "position": [0, 1], "mass": 2, "color": "#102030"},
    ],
    "strings": [{"name": "cord", "a": "hook", "b": "bob"}],
}


def reason_for(command, *arguments):
    with pytest.raises(Refused) as refused:
        command(*arguments)
    return refused.value.reason


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_the_structure_mirrors_the_scene(tautline_room):
    more = {
        "title": "All kinds",
        "tick_rate": 100,
        "bounds": {"min": [-9, -8], "max": [7, 6]},
        "walls": [{"name": "floor", "a": [-1, 0], "b": [1, 0], "friction": 0.25}],
        "zones": [{"name": "round", "center": [3, 4], "radius": 1}, {"min": [0, 1], "max": [2, 3]}],
    }
    world = tautline_room.start(HANGING | more).latest()
    parts = world.structure
    assert (parts.title, parts.tick_rate, parts.gravity) == ("All kinds", 100, (0, -9.81))
    assert parts.bounds == ((-9, -8), (7, 6))
    assert (parts.body("bob").mass, parts.body("bob").color, parts.body(1).color) == (2, 0x102030, None)
    assert (parts.string("cord").a, parts.string("cord").b, parts.string("cord").length) == (1, 2, 1)
    assert (parts.wall("floor").b, parts.wall("floor").friction) == ((1, 0), 0.25)
    assert [zone.shape for zone in parts.zones.values()] == [Circle((3, 4), 1), Box((0, 1), (2, 3))]
    assert world.find_body("cord") is None
    with pytest.raises(KeyError, match="cord"):
        world.body("cord")


def test_building(tautline_room):
    host = tautline_room.start(HANGING)
    before = host.state()
    added = host.add({"bodies": [{"name": "tail", "position": [0, -1]}], "strings": [{"a": "#2", "b": "tail"}]})
    assert (added.bodies, added.strings, added.walls) == ((3,), (2,), ())
    host.cut(host.state().structure.string(2))
    host.remove("bob")
    host.set("tail", {"mass": 4})
    host.set_gravity((1, 0))
    host.set_force("tail", (0, 8))
    host.place("tail", (10, 10), (3, 0))
    world = host.step(60)
    assert world.body("tail").position == approx((10 + 3 + 1 / 2, 10 + 2 / 2))
    assert (list(world.bodies), list(world.structure.strings)) == ([1, 3], [])
    assert before.body("bob").position == (0, 1)

    host.reset()
    assert host.state().bodies == before.bodies


def test_numbering_moving_copying_and_undoing(tautline_room):
    host = tautline_room.start(HANGING)
    assert reason_for(host.undo) == "NOTHING_TO_UNDO"
    pendulum = [1, 2]
    host.move(pendulum, (1, 0))
    copied = host.copy(pendulum, (2, 0))
    host.add_numbered({"bodies": [{"name": "bob", "position": [9, 0]}]})
    host.set_title("Twins")
    world = host.state()
    assert (copied.bodies, copied.strings, world.structure.title) == ((3, 4), (2,), "Twins")
    assert [body.position for body in world.bodies.values()] == [(1, 2), (1, 1), (3, 2), (3, 1), (9, 0)]
    assert len({body.name for body in world.structure.bodies.values()}) == 5

    for _ in range(4):
        host.undo()
    assert [body.position for body in host.state().bodies.values()] == [(0, 2), (0, 1)]
    host.redo()
    assert host.redo().summary.startswith("redone: brought back")
    assert host.state().body(4).position == (3, 1)


def test_parts_that_undo_brings_back_take_their_old_places(tautline_room):
    host = tautline_room.start(HANGING)
    before = host.state()
    host.remove("hook")
    assert (list(host.state().bodies), host.state().structure.strings) == ([2], {})
    host.undo()
    after = host.state()
    assert (after.epoch, list(after.bodies.items())) == (before.epoch, list(before.bodies.items()))
    assert after.structure.strings == before.structure.strings


def test_a_batch_applies_whole_or_not_at_all(tautline_room):
    host = tautline_room.start(HANGING)
    assert reason_for(host.apply, Batch().cut("cord").push("hook", (1, 0))) == "FIXED_BODY"
    assert host.state().structure.strings
    assert host.apply(Batch().cut("cord").add({"walls": [{"a": [0, 0], "b": [1, 0]}]})).walls == (1,)
    assert not host.state().structure.strings


def test_a_large_scene_goes_in_and_comes_out(tautline_room, tmp_path):
    count = 30_000
    scene = {"gravity": [0, 0], "bodies": [{"position": [2 * (i % 200), 2 * (i // 200)]} for i in range(count)]}
    host = tautline_room.start("cradle", data=None)
    host.timeout = 60
    host.load(scene)
    world = host.state()
    assert [list(body.position) for body in world.bodies.values()] == [body["position"] for body in scene["bodies"]]

    file = tmp_path / "large.json"
    file.write_text(host.export_scene())
    assert len(json.loads(file.read_text())["bodies"]) == count
    host.load("cradle")
    host.load(file)
    assert host.state().motions == world.motions


def test_pushes_beyond_the_window_wait_their_turn(tautline_room, puck):
    tautline_room.start(puck)
    player = tautline_room.player()
    for _ in range(1000):
        player.push_async("puck", (1, 0))
    assert player.state().body("puck").velocity == (500, 0)


def test_a_grab_pulls_a_body_to_the_hand(tautline_room, puck):
    host = tautline_room.start(puck)
    host.grab("puck", (1, 2))
    assert host.step(120).body("puck").position == approx((1, 2), abs=1e-3)
    assert host.room().grabs == {host.me().id: 1}
    host.let_go()
    assert host.room().grabs == {}


def test_refusals_carry_the_reason(tautline_room):
    host = tautline_room.start(HANGING)
    player = tautline_room.player()
    with pytest.raises(Refused, match=r'no body is named "bbo" \(UNKNOWN_BODY\)'):
        host.push("bbo", (1, 0))
    assert reason_for(host.push, "bob", (float("nan"), 0)) == "NOT_FINITE"
    assert reason_for(host.add, "{") == "INVALID"
    assert reason_for(host.restore, "never") == "UNKNOWN_STATE"
    assert reason_for(host.close_room, "nowhere") == "UNKNOWN_ROOM"
    assert reason_for(host.kick, "nobody") == "UNKNOWN_PERSON"
    assert reason_for(player.step) == "FORBIDDEN"
    assert reason_for(tautline_room.spectator().push, "bob", (1, 0)) == "FORBIDDEN"


def test_a_command_that_cannot_be_sent_leaves_the_client_usable(tautline_room, puck):
    tautline_room.start(puck)
    player = tautline_room.player()
    assert reason_for(player.add, " " * 100_000) == "OVER_LIMIT"
    with pytest.raises(ValueError):
        player.push(-1, (1, 0))
    with pytest.raises(ValueError):
        player.push("puck", (1, 2, 3))
    assert player.push("puck", (1, 0)).tick == 0


def test_rules_and_owners_bind_players(tautline_room, puck):
    host = tautline_room.start(puck)
    ann, bob = tautline_room.player("ann"), tautline_room.player("bob")
    host.set_rules({"max_impulse": 3, "players_build": False})
    host.give("puck", ann.me())
    assert (host.room().rules.max_impulse, host.room().owners) == (3, {1: ann.me().id})
    assert reason_for(ann.push, "puck", (4, 0)) == "OVER_LIMIT"
    assert reason_for(ann.remove, "puck") == "FORBIDDEN"
    assert reason_for(bob.push, "puck", (1, 0)) == "FORBIDDEN"
    host.give("puck", None)
    bob.push("puck", (1, 0))

    host.kick("bob")
    with pytest.raises(Disconnected) as ended:
        bob.wait_for_tick(1)
    assert ended.value.reason == bob.status().ended.reason == "KICKED"


def test_a_host_manages_a_class(tautline_room, puck):
    host = tautline_room.start(puck)
    host.create_room("lab", copy_of="main")
    ann = tautline_room.player("ann", key="ann's")
    host.set_rules({"locked": True}, all_rooms=True)
    assert [room.rules.locked for room in host.rooms()] == [True, True]
    assert reason_for(lambda: host.resume(all_rooms=True)) == "INVALID"  # Both are on the manual clock.
    host.mute("ann")
    host.send_to_room([ann.me()], "lab")
    with pytest.raises(Disconnected) as ended:
        ann.wait_for_tick(1)
    assert (ended.value.reason, ended.value.room) == ("MOVED", "lab")

    ann = tautline_room.player("ann", key="ann's", room="lab")
    assert ann.me().muted
    assert reason_for(ann.say, "hello") == "FORBIDDEN"
    host.kick("ann", all_rooms=True)
    assert [person.name for person in host.server_status().removed] == ["ann"]
    host.readmit("ann")
    assert host.server_status().removed == ()


def test_people_point_and_talk(tautline_room, puck):
    host = tautline_room.start(puck)
    host.subscribe(Subscription(people=True, messages=True))
    ann = tautline_room.player("anne", color=0)
    ann.set_profile("ann")
    ann.point((1, 2))
    ann.say("your turn", host.me())
    event = host.next_event(30)
    assert (event.kind, event.text, event.sender, event.recipient) == ("message", "your turn", ann.me(), host.me().id)
    assert host.next_event(0) is None
    eventually(lambda: host.people() == [host.me(), ann.me()] and host.pointers() == {ann.me().id: (1, 2)})
    ann.point(None)
    eventually(lambda: not host.pointers())


def test_a_subscriber_hears_readings_and_events(tautline_room):
    host = tautline_room.start(HANGING)
    watcher = tautline_room.spectator(subscription=Subscription(tensions=True, impacts=True))
    host.step(10)
    eventually(lambda: watcher.readings() and watcher.readings().tick == 10)
    assert watcher.readings().tensions == {1: approx(2 * 9.81)}
    assert watcher.readings().potential_energy == approx(2 * 9.81 * 1)

    host.step(60, Batch().cut("cord").add({"walls": [{"a": [-1, -3], "b": [1, -3]}]}))
    watcher.state()
    assert [event.kind for event in watcher.take_events()] == ["impact"]
    assert watcher.take_events() == []


def test_players_with_the_code_are_seated_in_matches(tautline_room, puck):
    host = tautline_room.start(puck)
    host.create_room("duel", puck, rules={"code": "owl", "seats": 2, "matches": 1})

    def join(code):
        return tautline_room.player(room="duel", code=code)

    def refusal(code):
        with pytest.raises(Disconnected) as refused:
            join(code)
        return refused.value.reason

    assert refusal("lark") == "WRONG_CODE"
    pair = [join("owl"), join("owl")]
    assert [(player.status().room, player.room().rules.seats) for player in pair] == [("duel#1", 2)] * 2
    assert refusal("owl") == "ROOM_FULL"
    assert [(room.needs_code, room.seats_taken) for room in host.rooms()] == [(True, 0), (True, 2), (False, 0)]


def test_the_clock_runs_and_pauses(tautline_room, puck):
    host = tautline_room.start(puck)
    host.push("puck", (2, 0))
    host.set_speed(0.5)
    host.set_manual_clock(False)
    world = host.wait_for_tick(3)
    assert world.body("puck").position.x == approx(world.time)

    tick = host.pause().tick
    assert host.room().clock == tautline.ClockState(manual=False, paused=True, speed=0.5)
    still = host.wait_until(lambda world: world.clock_speed == 0)
    assert host.next_snapshot(still.sequence, 30).tick == tick
    host.resume()
    assert host.wait_for_tick(tick + 1).tick > tick


def test_a_still_room_sends_only_its_changes_to_one_who_asks_for_no_more(tautline_room, puck):
    host = tautline_room.start(puck)
    watcher = tautline_room.join("spectator", ask_for_repeats=False)
    first = seen = watcher.latest()
    for _ in range(3):
        seen = host.next_snapshot(seen.sequence, 30)
    host.set_rules({"max_parts": 900})
    eventually(lambda: watcher.room().rules.max_parts == 900)
    host.step()
    assert watcher.next_snapshot(first.sequence, 30).tick == 1
    assert (host.rooms()[0].health, host.rooms()[0].parts) == ("well", len(first.structure.bodies))


def test_rooms_are_apart(tautline_room, puck):
    host = tautline_room.start(puck)
    host.step(7)
    host.create_room("copy", copy_of="main")
    host.create_room("swing", HANGING, rules={"frozen": True}, manual_clock=True)
    visitor = tautline_room.join("host", room="copy")
    assert (visitor.step().tick, host.state().tick) == (8, 7)
    assert tautline_room.player(room="swing").room().rules.frozen
    assert [(room.name, room.bodies) for room in host.rooms()] == [("copy", 1), ("main", 1), ("swing", 2)]
    status = host.server_status()
    assert status.stored and status.rooms[0].people == (visitor.me(),)

    host.close_room("copy")
    with pytest.raises(Disconnected, match="ROOM_CLOSED"):
        visitor.wait_for_tick(9)


def test_vectors_do_arithmetic():
    v = Vec2(3, 4)
    assert (v + (1, 1), (1, 1) + v, v - (1, 1), (1, 1) - v) == ((4, 5), (4, 5), (2, 3), (-2, -3))
    assert (v * 2, 2 * v, v / 2, -v, v.length) == ((6, 8), (6, 8), (1.5, 2), (-3, -4), 5)
