"""`./dev cluster`, and with it the balancer's settings."""

import json
import os
import signal
import subprocess
import sys
import unittest
import urllib.request

import tautline

from group.postgres import PATIENCE
from hosting.served import CLIENT, run


class Cluster(unittest.TestCase):
    def test_one_address_outlasts_the_server_that_runs_the_room(self):
        environment = os.environ | {"TAUTLINE_HOST_TOKEN": "", "TAUTLINE_PASSWORD": ""}
        command = [sys.executable, "-m", "group.cluster", "pendulum", "--port", "0", "--web-port", "0", "--json"]
        cluster = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, env=environment))
        self.addCleanup(cluster.terminate)
        ports = json.loads(cluster.stdout.readline())
        address = f"localhost:{ports['port']}"

        def server_of_main():
            status = run(CLIENT, "status", "--json", "--server", address, env=environment)
            self.assertEqual(status.returncode, 0, status.stderr)
            return json.loads(status.stdout)["rooms"][0]["server"]

        client = self.enterContext(
            tautline.connect(address, host_token="", password="", reconnect=PATIENCE, timeout=PATIENCE)
        )
        client.add({"bodies": [{"name": "mark", "position": [9, 9], "fixed": True}]})
        first = server_of_main()
        os.kill(ports["processes"][first], signal.SIGKILL)
        self.assertEqual(client.state().body("mark").position, (9, 9))
        self.assertNotEqual(server_of_main(), first)
        with urllib.request.urlopen(f"http://localhost:{ports['web_port']}/readyz") as answer:
            self.assertEqual(answer.read(), b"ready\n")
        cluster.terminate()
        self.assertEqual(cluster.wait(PATIENCE), 0)


if __name__ == "__main__":
    unittest.main()
