"""NumPy's numbers and arrays serve wherever Python's do."""

import numpy as np
import pytest
import tautline
from pytest import approx

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("real", [np.float64, np.float32, np.float16, np.int64, np.uint8, np.asarray])
def test_in_scenes_and_edits(tautline_room, real):
    def body(name, x):
        return {"name": name, "position": np.array([real(x), real(0)]), "mass": real(2), "fixed": np.False_}

    host = tautline_room.start({"gravity": np.zeros(2), "bodies": [body("first", 1)]})
    host.load({"gravity": (real(0), real(0)), "bodies": [body("a", 1)]})
    host.add({"bodies": [body("b", 3)]})
    host.set("a", {"mass": real(4), "passes": np.arange(2), "velocity": [real(1), None]})
    host.push("a", np.array([real(4), real(0)]))
    host.place("b", np.array([0, 5]), [real(0), real(1)])
    world = host.step(np.int64(60), tautline.Batch().set_force("b", np.array([4, 0], np.float32)))
    assert world.body("a").position == approx((3, 0))
    assert world.body("b").position == approx((1, 6))


def test_as_ids_flags_and_settings(tautline_room, puck):
    host = tautline_room.start(puck)
    ids = np.array(list(host.state().bodies))
    host.move(ids, np.array([1, 2]))
    host.push(ids[0], (2, 0))
    host.set(ids[0], {"radius": np.float32(0.25)})
    host.set_rules({"frozen": np.True_, "max_bodies": np.int32(7), "max_impulse": np.float32(2)})
    host.set_values({"won": np.True_, "score": np.int64(3), "who": np.str_("ann")})
    host.set_manual_clock(np.True_)
    host.point(np.ones(2))
    host.timeout = np.float32(20)
    assert host.step(np.uint16(60)).body(ids[0]).position == approx((2, 2))
    host.rewind(np.int64(30), np.False_)
    assert host.state().tick == 30
    assert host.room().values == {"won": True, "score": 3, "who": "ann"}
    assert host.room().values["won"] is True
    assert (host.room().rules.frozen, host.room().rules.max_bodies) == (True, 7)
    guest = tautline_room.join("player", color=np.uint32(0x123456), spectator=np.True_, timeout=np.float32(20))
    assert (guest.me().color, guest.me().role) == (0x123456, "spectator")
