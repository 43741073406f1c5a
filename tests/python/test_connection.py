"""Joining, secrets, TLS, timeouts, and servers that fail."""

import contextlib
import itertools
import os
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import tautline
from tautline import Disconnected, TimedOut
from tautline._stream import parse_address
from tautline._wire import ClientMessage, Events, ServerMessage, ServerStatus


def reason_for(join, *arguments, **options):
    with pytest.raises(Disconnected) as ended:
        join(*arguments, **options)
    return ended.value.reason


def framed(**message):
    data = ServerMessage(**message).SerializeToString()
    return len(data).to_bytes(4, "big") + data


def empty_world(silence_limit=60):
    return (
        framed(welcome={"command_window": 256, "max_message_bytes": 1024, "silence_limit": silence_limit})
        + framed(structure={"version": 1, "last": True})
        + framed(snapshot={"sequence": 1, "structure_version": 1})
    )


class Peer:
    """The server's end of one connection."""

    def greet(self, listener, script):
        self.socket = listener.accept()[0]
        self.socket.settimeout(30)
        self.send = self.socket.sendall
        self.stream = self.socket.makefile("rb")
        self.hello = self.read().hello
        self.send(script)

    def read(self):
        return ClientMessage.FromString(self.stream.read(int.from_bytes(self.stream.read(4), "big")))

    def read_kinds(self, count):
        """Apart from pings."""
        kinds = iter(lambda: self.read().WhichOneof("kind"), None)
        return list(itertools.islice((kind for kind in kinds if kind != "ping"), count))


@contextlib.contextmanager
def scripted_server(script):
    """Sends `script` after the hello. Gives its address and a Peer."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        peer = Peer()
        thread = threading.Thread(target=peer.greet, args=(listener, script))
        thread.start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}", peer
        finally:
            thread.join()
            peer.stream.close()
            peer.socket.close()


@contextlib.contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    os.waitpid(server.process.pid, os.WUNTRACED)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def test_addresses():
    assert parse_address("example") == ("example", 7777)
    assert parse_address("[::1]:80") == ("::1", 80)
    for bad in ["", ":1", "a:", "a:0", "a:65536", "::1", "http://a"]:
        with pytest.raises(ValueError, match="HOST:PORT"):
            parse_address(bad)


def test_nobody_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert reason_for(tautline.connect, f"127.0.0.1:{unused.getsockname()[1]}") == "UNREACHABLE"


def test_secrets(puck, monkeypatch):
    with tautline.launch(puck, password="sesame") as server:
        assert reason_for(tautline.connect, server.address) == "WRONG_PASSWORD"
        assert reason_for(server.join, host_token="guess") == "WRONG_TOKEN"
        assert reason_for(server.join, room="attic") == "UNKNOWN_ROOM"
        assert reason_for(server.join, name="two\nlines") == "BAD_PROFILE"
        assert server.join(key="mine").me().id == server.join(key="mine").me().id

        monkeypatch.setenv("TAUTLINE_PASSWORD", "sesame")
        monkeypatch.setenv("TAUTLINE_HOST_TOKEN", server.host_token)
        with tautline.connect(server.address) as client:
            assert client.me().role == "host"
        assert reason_for(client.state) == "CLOSED"
        assert server.join().me().role == "player"


def test_tls(puck, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    files = ["-addext", "subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    with tautline.launch(puck, flags=["--tls-cert", certificate, "--tls-key", key]) as server:
        host = server.join("host", tls_ca=certificate, timeout=60)
        host.add(" " * 10_000_000 + '{"bodies": [{"position": [5, 5]}]}')  # More than the socket takes at once.
        assert host.step(3).body(2).position == (5, 5)
        assert reason_for(server.join) == "TLS_REQUIRED"
        assert reason_for(server.join, tls=True) == "TLS_FAILED"
        assert reason_for(server.join, tls_ca=tmp_path / "missing.pem") == "TLS_FAILED"
        assert reason_for(tautline.connect, f"127.0.0.1:{server.port}", tls_ca=certificate) == "TLS_FAILED"
    with tautline.launch(puck) as server:
        assert reason_for(server.join, tls_ca=certificate) == "TLS_FAILED"


def test_tls_ca_may_be_any_link_of_the_chain(puck, tmp_path):
    def certify(name, *signer):
        request = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN={name} -out {name}.pem -keyout {name}.key"
        uses = ["-addext", f"subjectAltName=DNS:{name}", "-addext", "keyUsage=keyCertSign,digitalSignature"]
        subprocess.run([*request.split(), *uses, *signer], cwd=tmp_path, check=True, capture_output=True)
        return tmp_path / f"{name}.pem"

    root = certify("root")
    middle, sibling = (certify(name, "-CA", root, "-CAkey", "root.key") for name in ("middle", "sibling"))
    leaf = certify("localhost", "-CA", middle, "-CAkey", "middle.key")
    chain = tmp_path / "chain.pem"
    chain.write_text(leaf.read_text() + middle.read_text())
    with tautline.launch(puck, flags=["--tls-cert", chain, "--tls-key", tmp_path / "localhost.key"]) as server:
        for trusted in (root, middle, leaf, chain):
            assert server.join(tls_ca=trusted).me().role == "player"
        assert reason_for(server.join, tls_ca=sibling) == "TLS_FAILED"


def test_calls_time_out_and_the_client_recovers(puck):
    with tautline.launch(puck) as server:
        host = server.join("host")
        host.timeout = 0.05
        with frozen(server):
            step = host.step_async(2)
            for wait in [step.result, host.state, lambda: host.wait_for_tick(1), lambda: server.join(timeout=0.05)]:
                with pytest.raises(TimedOut, match="0.05 s"):
                    wait()
        host.timeout = 30
        assert (step.result().tick, host.step().tick) == (2, 3)


def test_a_long_step_outlasts_the_timeout_while_the_world_moves():
    with tautline.launch("gas", flags=["--threads", "1"]) as server:
        host, other = server.join("host", timeout=2), server.join("host")
        step = host.step_async(100_000_000, events=tautline.Subscription())
        other.wait_for_tick(1)
        interruption = threading.Timer(2.5, other.pause)
        interruption.start()
        with pytest.raises(tautline.Refused, match="stopped after"):
            step.result()
        interruption.join()


@pytest.mark.parametrize(("stop", "reason"), [(signal.SIGKILL, "LOST"), (signal.SIGTERM, "SERVER_STOPPING")])
def test_a_dead_server_ends_every_wait(puck, stop, reason):
    with tautline.launch(puck) as server:
        host = server.join("host", timeout=60)
        host.step(4)
        server.process.send_signal(stop)
        assert reason_for(host.wait_for_tick, 5) == reason
        assert reason_for(host.step) == reason
        assert host.latest().tick == 4


def test_a_killed_server_fails_a_waiting_step(puck):
    with tautline.launch(puck) as server:
        host = server.join("host", name="ann")
        host.set_barrier(["ann", "bob"], timeout=60)
        step = host.step_async()
        server.process.kill()
        assert reason_for(step.result) == "LOST"


def test_an_idle_client_keeps_pinging():
    with scripted_server(empty_world()) as (address, peer), tautline.connect(address):
        assert [peer.read().WhichOneof("kind") for _ in range(2)] == ["ping", "ping"]


def test_a_still_world_is_asked_for_only_while_the_program_looks():
    repeat = framed(snapshot={"sequence": 2, "structure_version": 1})
    with scripted_server(empty_world()) as (address, peer), tautline.connect(address) as client:
        assert (peer.hello.no_repeats, peer.hello.people_changes) == (True, True)
        client.wait_for_tick(0)
        client.point(None)
        assert client.next_snapshot(1, 0) is None
        client.latest()
        client.point(None)
        assert peer.read_kinds(3) == ["point", "ack", "point"]
        peer.send(repeat)
        assert client.next_snapshot(1, 30).sequence == 2


def test_a_host_gets_into_a_room_that_shows_no_world():
    welcome = {"command_window": 1, "max_message_bytes": 1024, "silence_limit": 60, "person": {"role": "ROLE_HOST"}}
    stuck = {"health": "STUCK", "parts": 7, "trouble": "slow", "latest_edit": {"verb": "add", "author": "Eve"}}
    with (
        scripted_server(framed(welcome=welcome)) as (address, peer),
        tautline.connect(address, timeout=30) as host,
        ThreadPoolExecutor() as pool,
    ):
        asking = pool.submit(host.server_status)
        assert peer.read_kinds(1) == ["command"]
        status = ServerStatus(rooms=[stuck]).SerializeToString()
        peer.send(framed(attachment={"bytes": status}) + framed(reply={"number": 1}))
        room = asking.result().rooms[0]
        assert (room.health, room.parts, room.trouble) == ("stuck", 7, "slow")
        assert room.latest_edit == tautline.LatestEdit("add", "Eve", 0)
        peer.send(framed(structure={"version": 1, "last": True}) + framed(snapshot={"tick": 9, "structure_version": 1}))
        assert host.latest().tick == 9


def test_changes_of_people_keep_their_order():
    people = [{"id": number, "name": name} for number, name in enumerate("abc", 1)]
    change = {"left": [1], "people": [{"id": 2, "name": "B"}, {"id": 1, "name": "a"}]}
    script = empty_world() + framed(people={"people": people}) + framed(people_change=change)
    with scripted_server(script + framed(events={"events": [{}]})) as (address, _), tautline.connect(address) as client:
        client.next_event(30)
        assert [person.name for person in client.people()] == ["B", "c", "a"]


def test_a_silent_server_is_given_up():
    with (
        scripted_server(empty_world(silence_limit=0.1)) as (address, _),
        pytest.raises(Disconnected, match="sent nothing"),
        tautline.connect(address) as client,
    ):
        client.wait_for_tick(1)


def test_news_from_a_newer_server_is_skipped():
    unknown_kind = b"\x00\x00\x00\x03\xa2\x06\x00"
    script = empty_world() + unknown_kind + framed(events={"events": [{"kind": 99}]})
    with scripted_server(script) as (address, _), tautline.connect(address) as client:
        assert client.next_event(30).kind == "unknown"


def test_a_refusal_may_pass_between_the_pieces_of_a_long_answer():
    with scripted_server(empty_world()) as (address, peer), tautline.connect(address) as client:
        first, second = client.step_async(), client.step_async()
        events = Events(events=[{"kind": "REST"}]).SerializeToString()
        peer.send(
            framed(state={"sequence": 2, "structure_version": 1, "tick": 1})
            + framed(attachment={"bytes": events[:1]})
            + framed(reply={"number": 2, "refusal": {"reason": "BUSY"}})
            + framed(attachment={"bytes": events[1:]})
            + framed(reply={"number": 1, "tick": 1})
        )
        assert [event.kind for event in first.result().events] == ["rest"]
        with pytest.raises(tautline.Refused, match="BUSY"):
            second.result()


def test_events_that_nobody_takes_end_in_a_gap():
    flood = framed(events={"events": [{"kind": "REST"}] * 1000}) * 70
    script = empty_world() + flood + framed(snapshot={"sequence": 2, "structure_version": 1, "tick": 1})
    with scripted_server(script) as (address, _), tautline.connect(address, timeout=60) as client:
        client.wait_for_tick(1)
        assert [event.kind for event in client.take_events()] == ["rest"] * 65_535 + ["gap"]


@pytest.mark.parametrize(
    "script",
    [
        b"HTTP/1.1 400 Bad Request\r\n\r\n",
        b"\x00\x00\x00\x01\xff",
        framed(pong={}),
        framed(welcome={"silence_limit": 60}) + framed(snapshot={"structure_version": 5}),
        framed(welcome={"silence_limit": 60}) + framed(reply={"number": 1}),
    ],
    ids=["http", "garbage", "no welcome", "no structure", "stray reply"],
)
def test_a_broken_protocol_is_named(script):
    with scripted_server(script) as (address, _):
        assert reason_for(tautline.connect, address) == "PROTOCOL"
