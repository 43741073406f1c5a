import queue
import random
import signal
import threading
import time

import numpy as np
import pytest
import tautline
from pytest import approx
from tautline.copies import Copies


@pytest.fixture
def host(tautline_room, puck):
    puck["bodies"].append({"position": [0, 9], "velocity": [0, 1]})
    return tautline_room.start(puck)


def test_outputs_are_arrays_by_name(host):
    copies = Copies(host, 3, inputs=["puck.impulse"], outputs=["position", "puck.velocity", "time"])
    rows = copies.step(60, [[2, 0], [4, 0], [0, -2]])
    assert copies.outputs.names[:3] == ("puck.position.x", "puck.position.y", "#2.position.x")
    assert rows["position"] == approx(np.array([[[1, 0], [0, 10]], [[2, 0], [0, 10]], [[0, -1], [0, 10]]]))
    assert rows["puck.velocity"] == approx(np.array([[1, 0], [2, 0], [0, -1]]))
    assert rows["puck.position.x"] == approx([1, 2, 0])
    assert rows["time"] == approx([1, 1, 1])
    assert np.asarray(rows).shape == (3, 7)
    assert ("time" in rows, "puck.mass" in rows) == (True, False)
    with pytest.raises(KeyError, match="not among the outputs"):
        rows["puck.mass"]


@pytest.mark.parametrize(
    "inputs",
    [
        np.array([[2, 4]] * 3, np.float32),
        np.asfortranarray([[2, 4]] * 3),
        np.array([[2, 4]] * 3, ">f8"),
        np.array([[[2, 4]]] * 3),
        (2, 4),
        {"puck.impulse": [2, 4]},
    ],
)
def test_inputs_may_come_in_any_layout(host, inputs):
    rows = Copies(host, 3, inputs=["puck.impulse"]).step(1, inputs)
    assert rows["puck.velocity"].tolist() == [[1, 2]] * 3


def test_inputs_that_do_not_fit_or_could_mean_two_things_are_refused(host):
    copies = Copies(host, 2, inputs=["puck.impulse"])
    for inputs, words in [
        ([1, 2], "one for each copy"),
        (np.ones((3, 2)), r"\(2, 2\)"),
        ({"puck.force": 1}, "must be"),
    ]:
        with pytest.raises(ValueError, match=words):
            copies.step(1, inputs)
    with pytest.raises(ValueError, match="no starts"):
        copies.reset(starts=5)
    with pytest.raises(tautline.Refused, match="copy 1"):
        copies.step(1, [[1, 1], [np.nan, 1]])
    assert not copies.step(0)["puck.velocity"].any()
    assert copies.step(1, {"puck.impulse": [2, 4]})["puck.velocity"].tolist() == [[1, 2]] * 2


@pytest.mark.parametrize("which", [[0, 2], np.array([True, False, True]), np.array([0, 2], np.uint8)])
def test_some_are_reset_to_given_states(host, which):
    copies = Copies(host, 3, inputs=["puck.impulse.x"], starts=["puck.mass", "puck.position.x"])
    copies.step(60, 2)
    copies.reset(which, {"puck.position.x": [10, 20], "puck.mass": 4})
    assert copies.step(60, 2)["puck.position.x"] == approx([10.5, 3, 20.5])
    assert copies.reset(2)["puck.position.x"] == approx([10.5, 3, 0])
    for wrong, error in [(-1, ValueError), ([0.5], TypeError), ([True, False], ValueError)]:
        with pytest.raises(error):
            copies.reset(wrong)


def test_rows_longer_than_a_message_arrive_whole(host):
    count = 20_000
    rows = Copies(host, count, inputs=["puck.impulse.x"]).step(1, np.arange(count))
    assert rows["puck.velocity.x"].tolist() == (np.arange(count) / 2).tolist()


def test_threads_share_a_client_with_its_other_calls(host):
    def work(times):
        with Copies(host, 2, outputs=["time"]) as copies:
            began = copies.step(0)["time"]
            for _ in range(200):
                rows = copies.step(3)
                host.step()
            times.extend(rows["time"] - began)

    times = []
    threads = [threading.Thread(target=work, args=[times]) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert times == approx([10] * 6)
    assert host.state().tick == 600


def test_ctrl_c_at_any_moment_leaves_them_usable(host):
    """The delays only choose the moments."""
    copies = Copies(host, 2, outputs=["time"])
    delays = random.Random(1)
    stepping = queue.SimpleQueue()

    def interrupt(thread):
        for _ in range(200):
            time.sleep(stepping.get())
            signal.pthread_kill(thread, signal.SIGINT)

    threading.Thread(target=interrupt, args=[threading.get_ident()], daemon=True).start()
    for _ in range(200):
        with pytest.raises(KeyboardInterrupt):
            stepping.put(delays.uniform(0, 2e-3))
            while True:
                copies.step()
    copies.reset()
    assert copies.step(60)["time"].tolist() == [1, 1]


def test_show_gives_its_own_copy_while_another_is_followed(host):
    copies = Copies(host, 2, inputs=["puck.impulse.x"])
    copies.step(1, [2, 4])
    copies.watch(1)
    for _ in range(50):
        copies.step()
        assert copies.show(0).body("puck").velocity.x == 1


def test_forgotten_ones_make_way_for_new_ones(puck):
    with tautline.launch(puck, flags=["--max-total-parts", "1000"]) as server:
        host = server.join("host")
        assert [len(Copies(host, 20).step().values) for _ in range(3)] == [20] * 3


def test_the_client_stays_current_after_a_step(tautline_room, host):
    Copies(host, 1).step()
    tautline_room.join("host").step(7)
    assert host.wait_for_tick(7).tick == 7


def test_a_step_that_times_out_leaves_the_client_usable(tautline_room):
    host = tautline_room.start("gas")
    with Copies(host, 50) as copies:
        host.timeout = 0.05
        with pytest.raises(tautline.TimedOut):
            copies.step(1_000_000)
        host.timeout = 60
    assert host.step(5).tick == 5


def test_those_of_a_client_that_has_left_are_freed(puck):
    with tautline.launch(puck, flags=["--max-total-parts", "1000"]) as server:
        first, second = server.join("host"), server.join("host", subscription=tautline.Subscription(presence=True))
        Copies(first, 20)
        with pytest.raises(tautline.Refused, match="max-total-parts"):
            Copies(second, 20)
        first.close()
        while second.next_event(60).kind != "departed":
            pass
        assert len(Copies(second, 20).step().values) == 20


def test_the_server_ending_is_told(puck):
    with tautline.launch(puck) as server:
        copies = Copies(server.join("host"), 2)
        copies.step()
        server.process.kill()
        server.process.wait()
        with pytest.raises(tautline.Disconnected, match="LOST"):
            copies.step()
        copies.close()
