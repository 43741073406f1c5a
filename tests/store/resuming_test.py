"""Clients resume across the restarts of a lone server, and each of their commands applies once."""

import contextlib
import os
import signal
import tempfile
import unittest
from random import Random

import tautline

from group.link import Link
from group.postgres import PATIENCE, wait_until
from hosting.served import SERVER, SPACE

SEED = int(os.environ.get("TAUTLINE_SEED", "1"))


class Resuming(unittest.TestCase):
    def setUp(self):
        self.data = self.enterContext(tempfile.TemporaryDirectory())
        self.link = self.enterContext(Link())  # Its port outlasts the servers'.
        self.server = None
        self.restart()

    def restart(self, how=signal.SIGKILL, password=""):
        if self.server:
            self.link.target = None
            self.server.process.send_signal(how)
            self.server.process.wait(PATIENCE)
        self.server = self.enterContext(tautline.launch(SPACE, data=self.data, password=password, program=SERVER))
        self.link.target = self.server.port

    def join(self, **options):
        options = {"host_token": "", "password": "", "timeout": PATIENCE, "reconnect": PATIENCE} | options
        return self.enterContext(tautline.connect(f"127.0.0.1:{self.link.port}", **options))

    def test_pushes_in_flight_apply_once(self):
        random = Random(SEED)
        client = self.join(name="Ada")
        person, total = client.me(), 0
        for restart in range(12):
            pushes = [client.push_async("ball", (2, 0)) for _ in range(200)]
            random.choice(pushes).result()
            self.restart(random.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]))
            total += len([push.result() for push in pushes])
            self.assertEqual((client.state().body("ball").velocity.x, client.me()), (total, person), (SEED, restart))

    def test_a_reply_that_was_lost_comes_again(self):
        client, witness = self.join(), self.server.join("player")
        self.link.stall("down")
        pending = client.push_async("ball", (2, 0))
        wait_until(lambda: witness.state().body("ball").velocity.x == 1)
        self.link.cut()
        self.restart()
        self.link.mend()
        self.assertEqual(pending.result().tick, 0)
        self.assertEqual(client.state().body("ball").velocity.x, 1)

    def test_a_stored_place_does_not_stand_for_secrets_that_have_changed(self):
        host, player = self.join(host_token=self.server.host_token), self.join()
        self.restart()
        self.assertEqual(wait_until(lambda: host.status().ended).reason, "WRONG_TOKEN")
        player.state()
        self.restart(password="sesame")
        self.assertEqual(wait_until(lambda: player.status().ended).reason, "WRONG_PASSWORD")

    def test_a_client_that_the_server_has_forgotten_is_told_what_it_cannot_know(self):
        client = self.join()
        self.link.stall("up")
        pending = client.push_async("ball", (2, 0))
        self.link.cut()
        self.data = self.enterContext(tempfile.TemporaryDirectory())
        self.restart()
        self.link.mend()
        self.assertRaises(tautline.OutcomeUnknown, pending.result)
        self.assertEqual(client.state().body("ball").velocity.x, 0)

    def test_only_a_client_that_wants_events_hears_of_a_gap(self):
        clients = [self.join(subscription=tautline.Subscription(**{wish: True})) for wish in ("people", "impacts")]
        self.data = self.enterContext(tempfile.TemporaryDirectory())
        self.restart()
        for client in clients:
            with contextlib.suppress(tautline.OutcomeUnknown):
                client.state()
        self.assertEqual([[event.kind for event in client.take_events()] for client in clients], [[], ["gap"]])

    def test_a_locked_room_remembers_who_was_inside(self):
        self.join(key="ada", reconnect=0).close()
        with self.join(key="bob"):
            host = self.server.join("host")
            host.set_rules(tautline.RuleChanges(locked=True))
            host.push("ball", (2, 0))  # Whose answer follows the members into the folder.
        self.restart()
        self.join(key="bob")
        with self.assertRaisesRegex(tautline.Disconnected, "LOCKED"):
            self.join(key="ada")


if __name__ == "__main__":
    unittest.main()
