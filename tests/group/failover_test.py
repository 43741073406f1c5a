"""Servers and their database die, hang and are cut off, and nothing that was acknowledged is lost."""

import json
import signal
import subprocess
import unittest
from types import SimpleNamespace
from unittest import mock

import tautline

from group.fixture import GroupTest
from group.link import Link
from group.members import Group
from group.postgres import PATIENCE, Postgres, wait_until
from hosting.served import CLIENT, SERVER

AN_EDIT = (8).to_bytes(4, "big") + (13).to_bytes(8, "big")  # Its kind, as an item of an array for the database.


class Moving(GroupTest):
    def test_after_a_kill_the_room_and_its_people_go_on_bit_for_bit(self):
        members = self.group.start(3)
        self.create(members[0], "lab", scene="playground")
        self.create(members[0], "clock", manual=False, keep_running=True)
        owner = self.group.owner_of("lab")
        host = self.group.join(owner, "lab", host=True)  # It has no other address to dial.
        ada = self.group.join(
            self.others("lab")[0], "lab", name="Ada", subscription=tautline.Subscription(messages=True)
        )
        twin = self.enterContext(tautline.launch("playground", program=SERVER)).join("host")
        person = ada.me()
        host.give("ball", "Ada")
        for client in (ada, twin):
            client.push("ball", (1, 5))
        for client in (host, twin):
            client.step(700)

        doomed = {owner, self.group.owner_of("clock")}
        for member in doomed:
            member.kill()
        self.assertEqual(host.step(100).motions, twin.step(100).motions)
        ada.push("ball", (1, 0))
        self.assertEqual((ada.me(), list(ada.room().owners.values())), (person, [person.id]))
        host.say("back")
        self.assertEqual([ada.next_event(PATIENCE).kind for _ in range(2)], ["gap", "message"])
        wait_until(lambda: any(room.name == "clock" and room.running for room in host.rooms()))

    def test_a_match_that_moves_keeps_its_seats_for_its_players(self):
        members = self.group.start(2)
        self.create(members[0], "duel", seats=2, matches=5)
        owner, (other,) = self.group.owner_of("duel"), self.others("duel")
        link = self.enterContext(Link(other.port))
        quick = self.group.join(other, "duel")
        slow = self.group.join(SimpleNamespace(address=f"127.0.0.1:{link.port}"), "duel")
        link.stall()
        owner.kill()
        quick.state()
        self.assertEqual(self.group.join(other, "duel").status().room, "duel#2")
        link.mend()
        slow.state()
        self.assertEqual([player.status().room for player in (quick, slow)], ["duel#1", "duel#1"])

    def test_a_barrier_moves_with_its_room(self):
        members = self.group.start(3)
        self.create(members[0], "lab")
        with self.group.join(members[0], "lab", host=True) as host:
            host.set_barrier(["Ann", "Bob"], timeout=PATIENCE)
        entry = self.others("lab")[0]
        ann, bob = (self.group.join(entry, "lab", name=name) for name in ("Ann", "Bob"))
        owner = self.group.owner_of("lab")
        received = owner.metric("tautline_received_bytes_total")
        waiting = ann.step_async(10)
        wait_until(lambda: owner.metric("tautline_received_bytes_total") > received)
        owner.stop()
        self.assertEqual((bob.step(10).tick, waiting.result().tick), (10, 10))

    def test_a_long_step_that_a_kill_cuts_short_is_not_made_again(self):
        members = self.group.start(2)
        self.create(members[0], "lab", scene="playground")
        host = self.group.join(members[0], "lab", host=True)
        pending = host.step_async(100_000_000, tautline.Batch().add({"walls": [{"a": [90, 0], "b": [91, 0]}]}))
        walls = len(self.group.join(members[0]).latest().structure.walls)
        wait_until(lambda: self.group.sql("SELECT 1 FROM tautline.log WHERE kind = 13"))
        self.group.owner_of("lab").kill()
        with self.assertRaisesRegex(tautline.Refused, "its edits and some of its ticks stand"):
            pending.result()
        self.assertEqual(len(host.state().structure.walls), walls + 1)

    def test_the_command_lines_watcher_finds_another_server(self):
        self.group.start(2)
        owner = self.group.owner_of("main")
        command = [CLIENT, "watch", "--server", owner.address]
        watcher = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.addCleanup(watcher.kill)
        before = json.loads(watcher.stdout.readline())["tick"]
        owner.kill()
        self.assertTrue(any(json.loads(line)["tick"] > before + 120 for line in watcher.stdout))

    def test_a_command_whose_commit_was_made_unbeknown_applies_once(self):
        members = self.group.start(2, linked=True)
        self.create(members[0], "lab")
        owner, client = self.group.owner_of("lab"), self.group.join(members[0], "lab")
        log_rows = "SELECT count(*) FROM tautline.log JOIN tautline.rooms ON id = room WHERE name = 'lab' AND kind = 13"
        for pushes, ending in enumerate((owner.to_database.mend, owner.kill), 1):
            owner.to_database.stalls_after = AN_EDIT
            pending = client.push_async("ball", (2, 0))
            wait_until(lambda pushes=pushes: self.group.sql(log_rows) == [[str(pushes)]], "the commit")
            owner.to_database.cut()
            ending()
            pending.result()
            self.assertEqual((self.speed(client), self.group.sql(log_rows)), (pushes, [[str(pushes)]]))

    def test_a_stop_hands_the_rooms_over_with_no_wait_for_a_lease(self):
        members = self.group.start(2)
        self.create(members[0], "lab")
        owner, (other,) = self.group.owner_of("lab"), self.others("lab")
        client = self.group.join(owner, "lab")
        pushes = [client.push_async("ball", (2, 0)) for _ in range(200)]
        self.assertEqual(owner.stop(), 0)
        self.assertEqual(self.group.sql("SELECT address FROM tautline.servers"), [[other.address]])
        for push in pushes:
            push.result()
        self.assertEqual(self.speed(client), 200)
        self.assertNotIn("warning", owner.log())

    def test_a_server_that_wakes_from_a_stop_acknowledges_nothing(self):
        members = self.group.start(2)
        self.create(members[0], "lab")
        owner, (other,) = self.group.owner_of("lab"), self.others("lab")
        pusher, reader = (self.group.join(owner, "lab", reconnect=0) for _ in range(2))
        with owner.frozen():
            stale = [pusher.push_async("ball", (200, 0)), reader._connection.submit("get_state", {})]
            wait_until(lambda: self.group.owner_of("lab") is other)
            fresh = self.group.join(other, "lab")
            fresh.push("ball", (2, 0))
        for finish in (stale[0].result, lambda: reader._connection.finish(stale[1])):
            with self.assertRaises((tautline.Disconnected, tautline.Refused)):
                finish()
        self.assertEqual([self.speed(client) for client in (fresh, self.group.join(owner, "lab"))], [1, 1])
        self.assertGreater(owner.metric('tautline_lease_events_total{event="lost"}'), 0)

    def test_a_client_whose_own_server_hangs_dials_another_first(self):
        members = self.group.start(2)
        self.create(members[0], "lab")
        owner, (other,) = self.group.owner_of("lab"), self.others("lab")

        def lists(member):
            with self.group.join(member, "lab") as visitor:
                return list(visitor._connection.session.welcome.servers)

        wait_until(lambda: lists(owner) == lists(other) == [other.address, owner.address])
        client = self.group.join(owner, "lab")
        with (
            mock.patch.object(tautline._connection, "Stream", wraps=tautline._connection.Stream) as dial,
            owner.frozen(),
        ):
            client.push("ball", (2, 0))
        self.assertEqual("{}:{}".format(*dial.call_args_list[0].args), other.address)
        self.assertEqual(self.speed(client), 1)

    def test_links_to_a_server_that_hangs_are_cut(self):
        self.group.start(2)
        owner, (other,) = self.group.owner_of("main"), self.others("main")
        link = self.enterContext(Link(other.port))
        self.group.join(SimpleNamespace(address=f"127.0.0.1:{link.port}"), reconnect=0)
        self.assertEqual(other.metric("tautline_passed_on_clients"), 1)
        with owner.frozen():
            link.stall()  # So that it is not the client that hangs up.
            wait_until(lambda: other.metric("tautline_passed_on_clients") == 0)

    def test_a_server_that_is_cut_off_sends_its_clients_on(self):
        members = self.group.start(2, linked=True)
        self.create(members[0], "lab")
        owner, (other,) = self.group.owner_of("lab"), self.others("lab")
        client = self.group.join(owner, "lab")
        owner.to_database.stall()
        client.push("ball", (2, 0))
        self.assertIs(self.group.owner_of("lab"), other)
        wait_until(lambda: owner.get("/readyz")[0] == 503)
        self.assertEqual((other.get("/readyz")[0], owner.get("/healthz")[0]), (200, 200))
        self.assertEqual(self.speed(self.group.join(owner, "lab")), 1)
        owner.to_database.mend()
        wait_until(lambda: owner.get("/readyz")[0] == 200)
        self.assertEqual(self.speed(client), 1)

    def test_a_write_under_an_old_term_is_refused(self):
        (member,) = self.group.start(1)
        self.create(member, "lab")
        client = self.group.join(member, "lab", reconnect=0)
        # The lease changes hands while the commit waits for its row, so nothing else can have told the server.
        take = "UPDATE tautline.leases SET term = nextval('tautline.terms') WHERE family = 'lab'"
        with self.postgres.transaction(self.group.database, take):
            pending = client.push_async("ball", (2, 0))
            wait_until(lambda: self.group.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
        with self.fails_with("SERVER_STOPPING"):
            pending.result()
        self.assertEqual(self.speed(self.group.join(member, "lab")), 0)


class DatabaseAway(GroupTest):
    def test_rooms_run_on_and_take_no_changes_until_it_is_back(self):
        members = self.group.start(2)
        self.create(members[0], "lab", manual=False)
        owner, (other,) = self.group.owner_of("lab"), self.others("lab")
        client, host = self.group.join(other, "lab"), self.group.join(owner, "lab", host=True)
        client.push("ball", (2, 0))
        self.postgres.stop(signal.SIGQUIT)
        try:
            pending = client.push_async("ball", (2, 0))
            wait_until(lambda: all(member.get("/readyz")[0] == 503 for member in members))
            for change in (lambda: host.push("ball", (2, 0)), host.pause, lambda: host.create_room("new")):
                with self.fails_with("CANNOT_STORE"):
                    change()
            with self.fails_with("BUSY"):
                host.state()
            eve = self.group.join(other, "lab")
            with self.fails_with("NOT_STORED"):
                host.kick(eve.me().id)
            self.assertEqual(wait_until(lambda: eve.status().ended).reason, "KICKED")
            self.assertIn("database", host.server_status().storage_trouble)
            newcomer = self.group.join(other, "lab")
            newcomer.wait_for_tick(newcomer.latest().tick + 30)
        finally:
            self.postgres.start()
        pending.result()
        wait_until(lambda: all(member.get("/readyz")[0] == 200 for member in members))
        client.push("ball", (2, 0))
        owner.kill()
        self.assertEqual(self.speed(client), 3)

    def test_servers_go_on_with_a_promoted_standby(self):
        primary = self.enterContext(Postgres("fsync=off"))
        group = self.enterContext(Group(SERVER, primary))
        standby = self.enterContext(Postgres("fsync=off", standby_of=primary))
        primary.wait_for_standbys()
        members = group.start(2, url=f"host={standby.folder},{primary.folder} user=tautline dbname={group.database}")
        host = group.join(members[0], host=True)
        host.load({"gravity": [0, 0], "bodies": [{"name": "ball", "position": [0, 0], "mass": 2}]})
        acknowledged = 0

        def push(pending):
            nonlocal acknowledged
            try:
                pending.result()
            except tautline.Refused as refusal:
                self.assertEqual(refusal.reason, "CANNOT_STORE")
                return False
            acknowledged += 1
            return True

        pushes = [host.push_async("ball", (2, 0)) for _ in range(200)]
        push(pushes.pop(0))
        primary.stop(signal.SIGQUIT)
        standby.sql("postgres", "SELECT pg_promote()")
        for pending in pushes:
            push(pending)
        wait_until(lambda: push(host.push_async("ball", (2, 0))))
        group.postgres = standby
        group.owner_of("main").kill()
        self.assertEqual(self.speed(host), acknowledged)


if __name__ == "__main__":
    unittest.main()
