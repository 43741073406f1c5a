"""Servers of one group, as programs."""

import json
import os
import re
import signal
import subprocess
import tempfile
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager

import tautline

from group.link import Link
from group.postgres import PATIENCE, ends_with_parent, wait_until

HOST_TOKEN = "token"


class Member:
    """One server. With `front`, all that dials it goes through that link, so that its address outlasts a restart."""

    def __init__(self, program, url, flags=(), environment=None, front=None, to_database=None):
        self.front, self.to_database = front, to_database
        self.process = None
        self._command = [program, "serve", "--database", url, "--json", *map(str, flags)]
        if front:
            self._command += ["--advertise", f"127.0.0.1:{front.port}"]
        secrets = {"TAUTLINE_HOST_TOKEN": HOST_TOKEN, "TAUTLINE_PASSWORD": ""}
        self._environment = os.environ | secrets | (environment or {})
        self._log = tempfile.TemporaryFile()  # noqa: SIM115

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.kill()
        self._log.close()

    def launch(self, same_ports=False):
        port, web_port = (self.port, self.web_port) if same_ports else (0, 0)
        self.process = subprocess.Popen(
            [*self._command, f"--port={port}", f"--web-port={web_port}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=self._environment,
            preexec_fn=ends_with_parent(signal.SIGKILL),
        )

    def await_start(self):
        """False if it has ended instead."""
        with self.process.stdout:
            line = self.process.stdout.readline()
        if not line:
            self.process.wait(PATIENCE)
            return False
        ports = json.loads(line)
        self.port, self.web_port = ports["port"], ports["web_port"]
        self.address = f"127.0.0.1:{self.front.port}" if self.front else f"localhost:{self.port}"
        if self.front:
            self.front.target = self.port
        return True

    def start(self, same_ports=False):
        self.launch(same_ports)
        if not self.await_start():
            raise RuntimeError(f"the server did not start: {self.log()}")
        return self

    def kill(self):
        self.stop(signal.SIGKILL)

    def stop(self, how=signal.SIGTERM):
        """Returns its exit status."""
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE)
        if self.front:
            self.front.target = None  # Another program may get that port.
        return status

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)  # Until then, some of its threads may still answer.
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def log(self):
        return os.pread(self._log.fileno(), os.fstat(self._log.fileno()).st_size, 0).decode()

    def get(self, path):
        """The status and the text."""
        try:
            with urllib.request.urlopen(f"http://localhost:{self.web_port}{path}", timeout=PATIENCE) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def metric(self, name):
        return float(re.search(rf"^{re.escape(name)} (\S+)$", self.get("/metrics")[1], re.MULTILINE)[1])


class Group(ExitStack):
    """A new database, and the servers and clients that are added to it."""

    def __init__(self, program, postgres):
        super().__init__()
        self.program, self.postgres = program, postgres
        self.database = postgres.new_database()
        self.url = postgres.url(self.database)
        self.members = []

    def add(self, *flags, linked=False, url=None, **environment):
        """It is not started yet. `linked` puts a Link before it, and one between it and the database."""
        links = {}
        if linked:
            links = {"front": self.enter_context(Link()), "to_database": self.enter_context(Link(self.postgres.socket))}
            url = f"postgresql://tautline@127.0.0.1:{links['to_database'].port}/{self.database}?sslmode=disable"
        self.members.append(self.enter_context(Member(self.program, url or self.url, flags, environment, **links)))
        return self.members[-1]

    def start(self, count, *flags, **options):
        """Side by side."""
        members = [self.add(*flags, **options) for _ in range(count)]
        for member in members:
            member.launch()
        for member in members:
            if not member.await_start():
                raise RuntimeError(f"a server did not start: {member.log()}")
        for member in members:
            wait_until(lambda member=member: "--tls-cert" in flags or member.metric("tautline_servers") >= count)
        return members

    def sql(self, statement):
        return self.postgres.sql(self.database, statement)

    def join(self, member, room="main", host=False, **options):
        options = {
            "host_token": HOST_TOKEN if host else "",
            "password": "",
            "timeout": PATIENCE,
            "reconnect": PATIENCE,
        } | options
        return self.enter_context(tautline.connect(member.address, room=room, **options))

    def owner_of(self, room):
        """None while it has none."""
        rows = self.sql(
            f"SELECT address FROM tautline.leases JOIN tautline.servers ON id = server WHERE family = '{room}'"
        )
        return next((one for one in self.members if one.process.poll() is None and [[one.address]] == rows), None)
