"""Runs `tautline-server serve` and `tautline` as a user does, and checks what they print and how they exit."""

import signal
import socket
import unittest
from itertools import takewhile

from hosting.served import CLIENT, PATIENCE, SERVER, ServedTest, body

# Nothing moves until it is pushed, apart from "drifter", which is at x = t.
SCENE = {
    "title": "Space",
    "gravity": [0, 0],
    "bodies": [
        {"name": "ball", "position": [0, 0], "mass": 2},
        {"name": "peg", "position": [0, 1000], "fixed": True},
        {"name": "1", "position": [0, -1000]},
        {"name": "drifter", "position": [0, 2000], "velocity": [1, 0]},
    ],
}


class ProgramTest(ServedTest):
    scene = SCENE

    def setUp(self):
        super().setUp()
        self.serve(self.space)


class Pushing(ProgramTest):
    def test_a_push_shows_in_the_state_from_its_tick(self):
        reply = self.ask("push", "ball", "-4", "-.5")
        state = self.ask("state")
        self.assertEqual(body(state, "ball")["velocity"], [-2, -0.25])
        self.assertAlmostEqual(body(state, "ball")["position"][0], -2 * (state["tick"] - reply["tick"]) / 60)

    def test_a_name_wins_over_an_id(self):
        self.lines("push", "1", "1", "0")
        self.lines("push", "3", "0", "-1e0")
        state = self.ask("state")
        self.assertEqual(body(state, "1")["velocity"], [1, -1])
        self.assertEqual(body(state, "ball")["velocity"], [0, 0])

    def test_refusals_exit_with_1(self):
        self.assert_refused('no body is named "bal"', "push", "bal", "1", "0")
        self.assert_refused("no body has the id 99", "push", "99", "1", "0")
        self.assert_refused("is fixed", "push", "peg", "1", "0")
        self.assert_refused("must be finite", "push", "ball", "nan", "0")
        self.assert_refused("must be finite", "push", "ball", "0", "-inf")
        self.assert_refused("over the limit", "push", "ball", "1e30", "0")

    def test_bad_usage_exits_with_2(self):
        self.assert_fails(2, 'must be a number, not "1,5"', CLIENT, "push", "ball", "1,5", "0", *self.dial)
        self.assert_fails(2, "Y is required", CLIENT, "push", "ball", "1", *self.dial)
        self.assert_fails(2, "--fps", CLIENT, "watch", "--fps", "nan", *self.dial)
        self.assert_fails(2, "1 to 65535", CLIENT, "state", "--server", "localhost:77777")
        self.assert_fails(2, "is not a verb", CLIENT, "shove")


class Watching(ProgramTest):
    def test_prints_rising_snapshots_on_each_transport(self):
        for transport in ("auto", "tcp", "udp"):
            lines = self.watched(5, "--transport", transport)
            ticks = [line["tick"] for line in lines]
            self.assertEqual(ticks, sorted(set(ticks)))
            for line in lines:
                self.assertAlmostEqual(body(line, "drifter")["position"][0], line["tick"] / 60, delta=1e-3)

    def test_prints_frames_where_the_bodies_are_at_the_time_drawn(self):
        frames = self.watched(50, "--fps", "200")
        times = [frame["time"] for frame in frames]
        self.assertEqual(times, sorted(times))
        for frame in frames:
            self.assertAlmostEqual(body(frame, "drifter")["position"][0], frame["time"], delta=3e-3)

    def test_ends_by_itself_after_its_seconds(self):
        self.assertGreaterEqual(len(self.lines("watch", "--seconds", "0.1")), 1)

    def test_ends_quietly_on_a_signal_or_when_its_reader_goes(self):
        for stop in (lambda process: process.send_signal(signal.SIGINT), lambda process: process.stdout.close()):
            watcher = self.watch()
            stop(watcher)
            self.assertEqual((watcher.wait(PATIENCE), watcher.stderr.read()), (0, ""))

    def test_follows_the_world_over_a_simulated_link(self):
        lines = self.watched(10, "--exact", "--simulate-link", "loss=20%,delay=20ms,jitter=10ms,duplicate=0.2")
        ticks = [line["tick"] for line in lines]
        self.assertEqual(ticks, sorted(set(ticks)))
        self.assert_fails(2, "like 50ms", CLIENT, "watch", "--simulate-link", "delay=50", *self.dial)

    def test_goes_on_with_a_restarted_server(self):
        watcher = self.start(CLIENT, "watch", *self.dial)
        self.assertIn("drifter", watcher.stdout.readline())
        self.kill()
        self.assertIn("reconnecting", watcher.stderr.readline())
        self.start(SERVER, "serve", "pendulum", "--port", str(self.port))
        self.assertTrue(any("drifter" not in line for line in watcher.stdout))
        self.assertIn("reconnected", watcher.stderr.readline())

    def test_says_so_when_the_server_dies(self):
        watcher = self.watch()
        self.server.kill()
        self.assertIn("lost the connection", watcher.communicate(timeout=PATIENCE)[1])
        self.assertEqual(watcher.returncode, 3)


class Serving(ProgramTest):
    def assert_stops_cleanly(self, stop_signal):
        watcher = self.watch()
        self.server.send_signal(stop_signal)
        self.assertEqual(self.server.wait(PATIENCE), 0)
        self.assertIn("the server stopped", watcher.communicate(timeout=PATIENCE)[1])

    def test_tells_its_clients_and_exits_with_0_on_sigint(self):
        self.assert_stops_cleanly(signal.SIGINT)

    def test_tells_its_clients_and_exits_with_0_on_sigterm(self):
        self.assert_stops_cleanly(signal.SIGTERM)

    def test_has_a_banner_that_says_how_to_join(self):
        server = self.start(SERVER, "serve", self.space, "--port", "0")
        banner = "".join(takewhile(lambda line: "Ctrl-C" not in line, server.stdout))
        self.assertRegex(banner, r'(?s)"Space".*Only this machine.*tautline view --server localhost:\d+')

    def test_goes_on_when_nobody_reads_its_log(self):
        self.server.stderr.close()
        for _ in range(2):
            self.assertEqual(len(self.lines("state")), 1)

    def test_serves_and_stops_though_its_log_has_filled_the_pipe(self):
        for _ in range(1000):  # A line of over 100 bytes each, and a pipe holds 64 KiB.
            with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as stranger:
                stranger.sendall(b"GET / HTTP/1.1")
                self.assertIn(b"over the limit", stranger.recv(200))
        self.assert_stops_cleanly(signal.SIGTERM)

    def test_a_name_that_is_not_utf8_adds_one_line_to_its_log(self):
        message = b"\x12\x07\x12\x05\x0a\x03\x12\x01\xff"  # command { push { body { name: the byte 255 } } }
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as stranger:
            stranger.sendall(len(message).to_bytes(4, "big") + message)
            self.assertIn(b"could not be decoded", stranger.recv(200))
        self.assertIn("was disconnected", self.server.stderr.readline())

    def test_cannot_have_a_port_that_is_taken_for_tcp_or_udp(self):
        self.assert_fails(3, "in use", SERVER, "serve", self.space, "--port", str(self.port))
        taken = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        taken.bind(("127.0.0.1", 0))
        self.assert_fails(3, "in use", SERVER, "serve", self.space, "--port", str(taken.getsockname()[1]))

    def test_refuses_bad_flags_and_scenes_with_2(self):
        self.assert_fails(2, "--snapshot-rate", SERVER, "serve", "--port", "0", "--snapshot-rate", "0")
        self.assert_fails(2, "--port", SERVER, "serve", "--port", "-1")
        self.assert_fails(2, "no-such-scene", SERVER, "serve", "no-such-scene", "--port", "0")


class Connecting(ProgramTest):
    def test_fails_with_3_when_nothing_listens_or_answers(self):
        mute = self.enterContext(socket.socket())
        mute.bind(("127.0.0.1", 0))
        dial = ["--server", f"127.0.0.1:{mute.getsockname()[1]}"]
        self.assert_fails(3, "nothing listens there", CLIENT, "state", *dial)
        mute.listen()
        self.assert_fails(3, "no answer in time", CLIENT, "state", "--timeout", "0.1", *dial)


if __name__ == "__main__":
    unittest.main()
