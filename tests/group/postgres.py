"""A PostgreSQL server of one's own, on a private socket.

As a program, it prints its URL, and runs until nobody can read its output.
"""

import ctypes
import itertools
import os
import pwd
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 60  # Seconds; only a failing test waits this long.


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE} s for {what}")
        time.sleep(0.01)
    return found


def ends_with_parent(how):
    """For `preexec_fn`, on the main thread."""
    set_parent_death_signal, prctl = 1, ctypes.CDLL(None).prctl
    return lambda: prctl(set_parent_death_signal, int(how))


def program(name):
    """Debian keeps them off the PATH."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
    if found := shutil.which(name, path=os.pathsep.join([*map(str, reversed(folders)), os.environ["PATH"]])):
        return found
    raise SystemExit(f"PostgreSQL's {name} was not found; `./dev setup test` installs it")


class Postgres:
    def __init__(self, *settings, standby_of=None):
        """Each setting is NAME=VALUE."""
        self.folder = Path(tempfile.mkdtemp(prefix="tautline-postgres-"))
        self.socket = self.folder / ".s.PGSQL.5432"
        self.process = None
        self._settings = ["listen_addresses=", f"unix_socket_directories={self.folder}", "port=5432", *settings]
        self._names = (f"rooms{n}" for n in itertools.count(1))
        self._options = {"cwd": self.folder, "env": {"PATH": os.environ["PATH"], "LC_ALL": "C"}}
        if os.geteuid() == 0:  # It refuses to run as root.
            user = pwd.getpwnam("nobody")
            os.chown(self.folder, user.pw_uid, user.pw_gid)
            self._options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        if standby_of is None:
            self._run("initdb", "-D", "data", "-U", "tautline", "--auth=trust", "--encoding=UTF8", "--no-sync")
        else:
            source = standby_of.url("postgres") + "&application_name=standby"
            self._run(
                "pg_basebackup", "-D", "data", "-d", source, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"
            )
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def _run(self, name, *arguments):
        done = subprocess.run([program(name), *arguments], capture_output=True, text=True, check=False, **self._options)
        if done.returncode != 0:
            raise RuntimeError(f"{name} failed: {done.stderr}")
        return done.stdout

    def start(self):
        settings = [word for setting in self._settings for word in ("-c", setting)]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [program("postgres"), "-D", "data", *settings],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # So that Ctrl-C does not stop it before its servers.
                preexec_fn=ends_with_parent(signal.SIGQUIT),
                **self._options,
            )
        wait_until(self._is_ready, "PostgreSQL to start")

    def _is_ready(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"PostgreSQL ended: {(self.folder / 'log').read_text()}")
        return subprocess.run([program("pg_isready"), "-q", "-d", self.url("postgres")], check=False).returncode == 0

    def stop(self, how=signal.SIGINT):
        """SIGQUIT is as a crash."""
        self.process.send_signal(how)
        self.process.wait(PATIENCE)

    def url(self, database):
        return f"postgresql://tautline@/{database}?host={self.folder}&port=5432"

    def sql(self, database, statement):
        """Its rows, each a list of texts."""
        output = self._run("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-d", self.url(database), "-c", statement)
        return [line.split("|") for line in output.splitlines()]

    @contextmanager
    def transaction(self, database, statement):
        """Commits it at the end."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([program("psql"), "-XAtq", "-d", self.url(database)], **pipes) as psql:
            print(f"BEGIN; {statement}; SELECT 'begun';", file=psql.stdin, flush=True)
            assert psql.stdout.readline() == "begun\n"
            yield
            psql.communicate("COMMIT;", PATIENCE)

    def wait_for_standbys(self):
        """From now on, each commit does."""
        self.sql("postgres", "ALTER SYSTEM SET synchronous_standby_names = '*'")
        self.sql("postgres", "SELECT pg_reload_conf()")
        wait_until(lambda: self.sql("postgres", "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"))

    def new_database(self):
        name = next(self._names)
        self.sql("postgres", f"CREATE DATABASE {name}")
        return name


if __name__ == "__main__":
    with Postgres("fsync=off") as postgres:
        print(postgres.url("postgres"), flush=True)
        output = select.poll()
        output.register(sys.stdout, 0)
        output.poll()
