"""A server of one's own, in a child process."""

import atexit
import contextlib
import json
import os
import secrets
import selectors
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, get_args

from ._connection import check_timeout
from .client import Client, connect
from .errors import LaunchError
from .room import Role
from .scene import Scene, json_bytes

MAX_LOG_BYTES = 16 * 1024  # The end of the log that `Server.log` gives.


class Server:
    """A running `tautline-server`; see `launch`. It is stopped by `close`, by `with`, or when Python exits."""

    def __init__(self, command: Sequence[str], password: str, timeout: float) -> None:
        self.program = command[0]
        self.host_token = secrets.token_urlsafe()
        self._password = password
        self._clients: list[Client] = []
        self._last_log: str | None = None
        # A pipe would stall the server once it was full.
        self._log_file = tempfile.TemporaryFile()  # noqa: SIM115
        environment = {**os.environ, "TAUTLINE_HOST_TOKEN": self.host_token, "TAUTLINE_PASSWORD": password}
        # In a process group of its own it outlives a Ctrl-C that Python catches. The pipe ends it if Python is killed.
        environment["TAUTLINE_STOP_WITH_INPUT"] = "1"
        try:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log_file,
                env=environment,
                process_group=0,
            )
        except OSError as error:
            self._log_file.close()
            raise LaunchError(f"cannot run {command[0]}: {error}") from None
        self._timeout = timeout
        self._parent = os.getpid()
        atexit.register(self.close)
        try:
            self.port, web_port = self._read_ports(timeout)
        except BaseException:
            self.process.kill()
            self.close()
            raise
        self.address = f"localhost:{self.port}"
        self.page = None if web_port is None else f"http://localhost:{web_port}/"  # If it was launched with `web`.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def join(self, role: Role = "player", **options: Any) -> Client:
        """Connects a client, with the options of `connect`. It is closed with the server."""
        if role not in get_args(Role):
            raise ValueError(f"a role must be one of {', '.join(get_args(Role))}, not {role!r}")
        token = self.host_token if role == "host" else ""
        defaults: dict[str, Any] = {"host_token": token, "password": self._password, "spectator": role == "spectator"}
        client = connect(self.address, **(defaults | options))
        self._clients = [*(other for other in self._clients if other.status().ended is None), client]
        return client

    def log(self) -> str:
        """The end of what the server has logged."""
        if self._last_log is not None:
            return self._last_log
        file = self._log_file.fileno()  # Seeking would move the server's offset too.
        return os.pread(file, MAX_LOG_BYTES, max(0, os.fstat(file).st_size - MAX_LOG_BYTES)).decode(errors="replace")

    def close(self) -> None:
        """Lets the server store what is due, and kills it if that takes longer than the timeout."""
        if os.getpid() != self._parent:  # A forked copy of this process does not own the server.
            return
        atexit.unregister(self.close)
        for client in self._clients:
            client.close()
        with self.process:
            self.process.terminate()
            try:
                self.process.wait(self._timeout)
            except subprocess.TimeoutExpired:
                self.process.kill()
        self._last_log = self.log()
        self._log_file.close()

    def _read_ports(self, timeout: float) -> tuple[int, int | None]:
        assert self.process.stdout is not None
        with selectors.DefaultSelector() as selector:
            selector.register(self.process.stdout, selectors.EVENT_READ)
            if not selector.select(timeout):
                raise LaunchError(f"the server did not start within {timeout:g} s\n{self.log()}".strip())
        line = os.read(self.process.stdout.fileno(), 4096)  # So short a line arrives whole.
        if not line:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(timeout)
            raise LaunchError(self.log().strip() or f"the server ended with status {self.process.returncode}")
        try:
            ports = json.loads(line)
            return int(ports["port"]), ports.get("web_port")
        except (ValueError, LookupError, TypeError):
            raise LaunchError(f"the server printed {line!r} in place of its port") from None


def _find_program(program: str | os.PathLike[str] | None) -> str:
    wanted = os.fspath(program or os.environ.get("TAUTLINE_SERVER_PROGRAM") or "tautline-server")
    found = shutil.which(wanted)
    if found is None:
        raise LaunchError(f"cannot find the program {wanted}; put it on PATH, or set TAUTLINE_SERVER_PROGRAM to it")
    return os.path.abspath(found)


def launch(
    scene: Scene = "playground",
    *,
    clock: Literal["manual", "realtime"] = "manual",
    data: str | os.PathLike[str] | None = None,
    password: str = "",
    flags: Sequence[str | os.PathLike[str]] = (),
    program: str | os.PathLike[str] | None = None,
    timeout: float = 30,
    web: bool = False,
) -> Server:
    """Starts a server on a free port of this machine, and returns once it listens. Raises LaunchError.

    `data` is a folder to store the rooms in, and `flags` are more for `tautline-server serve`. `program` defaults to
    TAUTLINE_SERVER_PROGRAM, and then to the one on PATH. `timeout` (s) is for starting, and for stopping. With `web`
    it also serves the page.
    """
    if isinstance(flags, str):
        raise TypeError("`flags` is a list of arguments, not one string")
    command = [_find_program(program), "serve", "--port", "0", "--json", "--clock", clock]
    command += ["--web-port", "0"] if web else ["--no-web"]
    if data is not None:
        command += ["--data", os.fspath(data)]
    command += [os.fspath(flag) for flag in flags]
    with tempfile.TemporaryDirectory(prefix="tautline-") as folder:
        if isinstance(scene, Mapping):
            file = Path(folder, "scene.json")
            file.write_bytes(json_bytes(scene))
            scene = file
        return Server([*command, "--", os.fspath(scene)], password, check_timeout(timeout))
