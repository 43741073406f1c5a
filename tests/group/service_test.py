"""A group is one service, whichever of its servers is dialled."""

import os
import socket
import unittest

import tautline

from group.fixture import QUICK_SLEEP, GroupTest
from group.postgres import PATIENCE, wait_until
from hosting.served import SERVER, run


class Reaching(GroupTest):
    def test_any_server_leads_to_any_room(self):
        members = self.group.start(3)
        rooms = self.spread(members[0])
        for room in rooms:
            for pushes, member in enumerate(members, 1):
                client = self.group.join(member, room)
                client.push("ball", (2, 0))
                self.assertEqual(self.speed(client), pushes)
        self.assertEqual([member.metric("tautline_passed_on_clients") for member in members], [2, 2, 2])
        with self.fails_with("UNKNOWN_ROOM"):
            self.group.join(members[1], "nowhere")
        with self.fails_with("UNKNOWN_ROOM"):
            self.group.join(members[1], "no\0where")

    def test_lists_creating_copying_and_closing_cover_the_group(self):
        members = self.group.start(3)
        rooms = self.spread(members[0])
        host = self.group.join(members[1], host=True)
        for n, room in enumerate(rooms):
            self.group.join(members[0], room, name=f"Pupil {n}").push("ball", (2 * n, 0))
            host.create_room(f"copy{n}", copy_of=room, rules=tautline.RuleChanges(unlisted=True, code="owl"))
            self.assertEqual(self.speed(self.group.join(members[2], f"copy{n}", code="owl")), n)
            with self.fails_with("INVALID"):
                host.create_room(room)
        status = host.server_status()
        self.assertCountEqual(status.servers, [member.address for member in members])
        listed = {room.name: room for room in status.rooms}
        self.assertEqual(
            [(listed[room].server, listed[room].people[0].name) for room in rooms],
            [(member.address, f"Pupil {n}") for n, member in enumerate(members)],
        )
        seen = self.group.join(members[2]).rooms()
        self.assertEqual({room.name for room in seen}, {name for name in listed if not name.startswith("copy")})
        self.assertEqual({(room.server, room.people) for room in seen}, {("", ())})
        self.assertIn("SERVER", self.cli(members[0], "status").stdout)

        self.assertEqual(self.ask(members[0], "close", "copy0", "--room", "copy0"), {"room": "copy0"})
        inside = self.group.join(members[0], rooms[2])
        for room in rooms:
            host.close_room(room)
        self.assertEqual(wait_until(lambda: inside.status().ended).reason, "ROOM_CLOSED")
        self.assertFalse({room.name for room in host.rooms()} & set(rooms))
        for fail in (lambda: host.close_room(rooms[0]), lambda: host.create_room("x", copy_of="gone")):
            with self.fails_with("UNKNOWN_ROOM"):
                fail()
        wait_until(lambda: not self.group.sql("SELECT 1 FROM tautline.rooms WHERE name IS NULL"))
        self.assertEqual(
            self.group.sql("SELECT count(*) FROM tautline.log WHERE room NOT IN (SELECT id FROM tautline.rooms)"),
            [["0"]],
        )

    def test_new_rooms_go_where_there_is_room(self):
        small, large = self.group.add("--max-rooms", 2).start(), self.group.add("--max-rooms", 40).start()
        wait_until(lambda: small.metric("tautline_servers") == 2)
        self.create(small, *(f"room{n}" for n in range(20)))
        self.assertLessEqual(small.metric("tautline_rooms"), 2)
        self.assertEqual(small.metric("tautline_leases") + large.metric("tautline_leases"), 21)

    def test_matches_are_seated_across_servers(self):
        members = self.group.start(3)
        self.create(members[0], "duel", seats=2, matches=5)
        players = [self.group.join(member, "duel") for member in members]
        self.assertEqual([player.status().room for player in players], ["duel#1", "duel#1", "duel#2"])

    def test_a_viewer_is_redirected_so_that_it_gets_datagrams(self):
        self.group.start(2)
        (other,) = self.others("main")
        result = self.cli(other, "watch", "--transport", "udp", "--seconds", 0.3)
        self.assertEqual((result.returncode, "tick" in result.stdout), (0, True), result.stderr)
        self.assertEqual(other.metric('tautline_dismissals_total{reason="elsewhere"}'), 1)

    def test_a_viewer_that_cannot_follow_a_redirect_is_passed_on(self):
        members = self.group.start(2, linked=True)
        (other,) = self.others("main")
        (owner,) = set(members) - {other}
        owner.front.admits = lambda first: first == b"P"  # As a firewall that lets only servers through.
        result = self.cli(other, "watch", "--seconds", 0.3)
        self.assertEqual((result.returncode, "tick" in result.stdout), (0, True), result.stderr)


class Sleeping(GroupTest):
    def test_an_empty_room_leaves_memory_and_wakes_as_it_was(self):
        members = self.group.start(2, *QUICK_SLEEP)
        self.create(members[0], "lab", scene="playground")
        with self.group.join(members[0], "lab", key="ada"), self.group.join(members[0], "lab", host=True) as host:
            host.set_rules(tautline.RuleChanges(locked=True))
            early, late = host.step(30), host.step(700)
        wait_until(lambda: all(member.metric("tautline_rooms") == 0 for member in members))
        self.wait_for_sleep("lab")
        lab = next(room for room in self.ask(members[1], "status", "--json")["rooms"] if room["name"] == "lab")
        self.assertEqual(
            (lab["tick"], lab["bodies"], lab["server"], lab["health"]), (730, len(late.structure.bodies), None, "well")
        )

        with self.fails_with("LOCKED"):
            self.group.join(members[1], "lab", key="eve")
        self.assertEqual(self.group.join(members[1], "lab", key="ada").state().motions, late.motions)
        host = self.group.join(members[1], "lab", host=True)
        host.rewind(30)
        self.assertEqual(host.state().motions, early.motions)

    def test_commands_reach_a_room_that_sleeps(self):
        (member,) = self.group.start(1, *QUICK_SLEEP)
        self.create(member, "lab", "old")
        self.wait_for_sleep("lab")
        self.wait_for_sleep("old")
        host = self.group.join(member, host=True)
        host.create_room("copy", copy_of="lab")
        host.close_room("old")
        host.set_rules(tautline.RuleChanges(frozen=True), all_rooms=True)
        self.assertEqual(
            {room.name: room.rules.frozen for room in host.rooms()}, {"copy": True, "lab": True, "main": True}
        )
        with self.assertRaisesRegex(tautline.Refused, "that applied in 1 of 3 rooms"):
            host.resume(all_rooms=True)

    def test_a_room_that_keeps_running_stays_and_one_that_is_due_closes_in_its_sleep(self):
        (member,) = self.group.start(1, *QUICK_SLEEP)
        self.create(member, "clock", manual=False, keep_running=True)
        self.create(member, "brief", close_after=4)
        self.wait_for_sleep("brief")
        wait_until(lambda: self.group.sql("SELECT name FROM tautline.rooms ORDER BY name") == [["clock"], ["main"]])
        self.assertIs(self.group.owner_of("clock"), member)


class People(GroupTest):
    def test_removals_mutes_and_moves_hold_on_every_server_and_on_a_new_one(self):
        members = self.group.start(2)
        here, there = self.spread(members[0])
        host = self.group.join(members[0], here, host=True)
        ada, bob, eve = (self.group.join(members[0], there, name=name, key=name) for name in ("Ada", "Bob", "Eve"))
        host.set_rules(tautline.RuleChanges(locked=True), all_rooms=True)
        host.mute("Bob")
        with self.fails_with("FORBIDDEN"):
            bob.say("hello")
        host.kick("Eve", all_rooms=True)
        self.assertEqual(wait_until(lambda: eve.status().ended).reason, "KICKED")
        host.send_to_room(["Ada"], here)
        self.assertEqual(wait_until(lambda: ada.status().ended).room, here)
        self.group.join(members[1], here, key="Ada")

        newcomer = self.group.add().start()
        wait_until(lambda: all(member.metric("tautline_servers") == 3 for member in members))
        for member in members:
            member.stop()
            for client in (host, bob):  # Each learns of the newcomer as it resumes.
                client.state()
        with self.fails_with("KICKED"):
            self.group.join(newcomer, there, key="Eve")
        with self.fails_with("FORBIDDEN"):
            bob.say("hello")
        host.readmit("Eve")
        self.assertEqual(self.group.join(newcomer, there, key="Eve").status().room, there)

    def test_someone_on_a_server_that_cannot_be_reached_is_not_called_unknown(self):
        near, far = self.group.start(2, linked=True)
        near_room, far_room = self.spread(near)
        host, ada = self.group.join(near, near_room, host=True), self.group.join(far, far_room)
        person = ada.me().id
        with self.fails_with("UNKNOWN_PERSON"):
            host.mute("Bob")
        far.front.cut()
        with self.assertRaisesRegex(tautline.Refused, f"{far.address} does not answer") as caught:
            host.mute(person)
        self.assertEqual(caught.exception.reason, "BUSY")
        far.front.mend()
        host.mute(person)
        with self.fails_with("FORBIDDEN"):
            ada.say("hello")

    def test_a_removal_from_one_room_follows_it(self):
        members = self.group.start(2)
        host, eve = self.group.join(members[0], host=True), self.group.join(members[0], key="eve")
        host.kick(eve.me().id)
        (other,) = self.others("main")
        self.group.owner_of("main").kill()
        host.state()
        with self.fails_with("KICKED"):
            self.group.join(other, key="eve")


class Secrets(GroupTest):
    def test_the_group_makes_one_host_token(self):
        members = self.group.start(2, TAUTLINE_HOST_TOKEN="")
        ((token,),) = self.group.sql("SELECT host_token FROM tautline.setup")
        for member in members:
            self.assertEqual(self.group.join(member, host_token=token).me().role, "host")
            self.assertEqual(self.cli(member, "status", TAUTLINE_HOST_TOKEN="").returncode, 0)  # From its file.
            with self.fails_with("WRONG_TOKEN"):
                self.group.join(member, host=True)
            self.assertNotIn(token, member.log())
            member.stop()

    def test_tls_and_the_password_hold_through_another_server(self):
        certificate, key = self.folder / "cert.pem", self.folder / "key.pem"
        made = run(
            *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"),
            *("-subj", "/CN=tautline", "-addext", "subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key),
        )
        self.assertEqual(made.returncode, 0, made.stderr)
        self.group.start(2, "--tls-cert", certificate, "--tls-key", key, TAUTLINE_PASSWORD="sesame")
        (other,) = self.others("main")
        self.group.join(other, tls_ca=certificate, password="sesame").push("ball", (0, 1))
        watched = self.cli(
            other, "watch", "--seconds", 0.3, "--transport", "udp", "--tls-ca", certificate, TAUTLINE_PASSWORD="sesame"
        )
        self.assertEqual(watched.returncode, 0, watched.stderr)
        with self.fails_with("WRONG_PASSWORD"):
            self.group.join(other, tls_ca=certificate, password="open")
        with self.fails_with("TLS_REQUIRED"):
            self.group.join(other, password="sesame")

    def test_a_wrong_password_wakes_no_room_and_tells_of_none(self):
        (member,) = self.group.start(1, *QUICK_SLEEP, TAUTLINE_PASSWORD="sesame")
        self.wait_for_sleep("main")
        for room in ("main", "nowhere"):
            with self.fails_with("WRONG_PASSWORD"):
                self.group.join(member, room, password="open")
        self.assertEqual(member.metric("tautline_leases"), 0)

    def test_the_limits_see_a_passed_on_clients_own_address(self):
        self.group.start(2, TAUTLINE_PASSWORD="sesame")
        (other,) = self.others("main")
        hello = tautline._wire.ClientMessage(hello={"protocol_version": 1, "password": b"guess"}).SerializeToString()

        def guess_from(address):
            with socket.create_connection(("127.0.0.1", other.port), PATIENCE, (address, 0)) as line:
                line.sendall(len(hello).to_bytes(4, "big") + hello)
                return tautline._wire.ServerMessage.FromString(line.makefile("rb").read()[4:]).close.message

        wait_until(lambda: "too many wrong" in guess_from("127.0.0.7"))
        self.assertIn("the password is wrong", guess_from("127.0.0.8"))
        wait_until(lambda: "127.0.0.7:" in self.group.owner_of("main").log())

    def test_a_server_of_another_group_is_no_peer(self):
        (member,) = self.group.start(1)
        with type(self.group)(SERVER, self.postgres) as strangers:
            (stranger,) = strangers.start(1)
            strangers.sql(f"INSERT INTO tautline.servers VALUES (1, '{member.address}', 0, now() + '1 h', 0, 0, false)")
            wait_until(lambda: stranger.metric("tautline_servers") == 2)
            self.assertEqual(strangers.join(stranger, host=True).server_status().servers, (stranger.address,))

    def test_a_server_with_other_secrets_or_a_taken_address_does_not_start(self):
        (member,) = self.group.start(1)
        clashes = {
            "another TAUTLINE_PASSWORD": self.group.add(TAUTLINE_PASSWORD="sesame"),
            "give each its own with --advertise": self.group.add("--advertise", member.address),
        }
        for clash in clashes.values():
            clash.launch()
        for words, clash in clashes.items():
            self.assertEqual((clash.await_start(), clash.process.returncode), (False, 2))
            self.assertIn(words, clash.log())

    def test_a_server_that_cannot_read_who_is_kept_out_does_not_start(self):
        (member,) = self.group.start(1)
        self.group.join(member, name="Ada", reconnect=0)
        self.ask(member, "kick", "Ada")
        self.group.sql("ALTER TABLE tautline.rulings RENAME bytes TO lost")
        late = self.group.add()
        late.launch()
        self.assertEqual((late.await_start(), late.process.returncode), (False, 2))
        self.assertIn("who is kept out", late.log())

    def test_the_databases_password_is_never_shown(self):
        place = f"host={self.folder}"  # Where nothing listens.
        for url in (
            f"postgresql://ada:hunter2@/rooms?{place}",
            f"postgresql://ada:hun@ter2@/rooms?{place}",
            f"postgresql://ada:hun/ter2@/rooms?{place}",
            f"postgresql://ada:hun%zter2@/rooms?{place}",
            f"postgresql://ada:hunter2@[/rooms?{place}",
            f"postgresql://ada@/rooms?{place}&password=hun&ter2",
            "mysql://ada:hunter2@nowhere/rooms",
            f"{place} password=hun ter2",
            f"{place} password='hunter2",
        ):
            for verb in (["serve", "--port", "0"], ["replay"], ["export", self.folder / "out"]):
                with self.subTest(url=url, verb=verb[0]):
                    result = run(SERVER, *verb, "--database", url, env=os.environ | {"PGHOST": str(self.folder)})
                    self.assertEqual((result.returncode, len(result.stderr.splitlines())), (2, 1), result.stderr)
                    self.assertNotRegex(result.stdout + result.stderr, "hun|ter2")
        misplaced = run(SERVER, "serve", "postgresql://ada:hunter2@/rooms")
        self.assertIn("goes after --database", misplaced.stderr)
        self.assertNotIn("hunter2", misplaced.stderr)


if __name__ == "__main__":
    unittest.main()
