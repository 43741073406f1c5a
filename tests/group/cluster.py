"""Starts a database and three servers behind a balancer, on this machine. The rooms last until it is stopped."""

import argparse
import fcntl
import json
import os
import secrets
import shutil
import signal
import socket
import struct
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from group.members import Group
from group.postgres import Postgres, ends_with_parent, wait_until

BALANCER_SETTINGS = Path(__file__).parents[2] / "docker/haproxy.cfg"
RESTART_WAIT = 10  # s for which a server that has ended stays away, so that one can watch its rooms move.


def listen(port, flag):
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise SystemExit(f"dev: cannot listen on port {port}: {error}; choose another with {flag}") from None


@contextmanager
def balancer(members, clients, web):
    """It takes over those two sockets."""
    addresses = {"LISTEN": f"fd@{clients.fileno()}", "WEB_LISTEN": f"fd@{web.fileno()}"}
    for n, member in enumerate(members, 1):
        addresses |= {f"HOST_{n}": "127.0.0.1", f"PORT_{n}": str(member.port), f"WEB_PORT_{n}": str(member.web_port)}
    program = shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin") or "haproxy"
    with subprocess.Popen(
        [program, "-q", "-db", "-f", BALANCER_SETTINGS],
        env=addresses,
        pass_fds=(clients.fileno(), web.fileno()),
        preexec_fn=ends_with_parent(signal.SIGKILL),
    ) as process:
        try:
            wait_until(lambda: process.poll() is not None or answers(web), "the balancer")
            if process.poll() is not None:
                raise SystemExit("dev: the balancer did not start")
            yield
        finally:
            process.terminate()


def answers(web):
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{web.getsockname()[1]}/readyz", timeout=1):
        return True
    return False


@contextmanager
def token_file(port, token):
    """As a server leaves one, so that this user's `tautline` is a host."""
    folder = Path(f"/tmp/tautline-{os.geteuid()}")
    folder.mkdir(0o700, exist_ok=True)
    if folder.is_symlink() or folder.stat().st_uid != os.geteuid():
        raise SystemExit(f"dev: {folder} is not this user's")
    path = folder / f"{port}.token"
    with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, 0, 0, 0))
        print(token, end="", file=file, flush=True)
        try:
            yield
        finally:
            path.unlink()


def keep_running(members):
    ended = {}
    while True:
        time.sleep(0.2)
        for member in members:
            if member.process.poll() is None:
                continue
            if member not in ended:
                print(f"The server {member.address} has ended, and starts again in {RESTART_WAIT} s.", file=sys.stderr)
            if time.monotonic() > ended.setdefault(member, time.monotonic()) + RESTART_WAIT:
                del ended[member]
                member.start(same_ports=True)
                print(f"The server {member.address} is back as process {member.process.pid}.", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(prog="./dev cluster", description=__doc__, allow_abbrev=False)
    parser.add_argument("--port", type=int, default=7777, help="the balancer's (default: 7777); 0 picks a free one")
    parser.add_argument("--web-port", type=int, default=8080, help="and for browsers (default: 8080)")
    parser.add_argument("--json", action="store_true", help="print the ports as JSON in place of the banner")
    parser.epilog = "Other arguments, such as a scene, go to each `tautline-server serve`."
    options, flags = parser.parse_known_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    token = os.environ.get("TAUTLINE_HOST_TOKEN") or secrets.token_hex(16)
    password = os.environ.get("TAUTLINE_PASSWORD", "")

    with suppress(KeyboardInterrupt), ExitStack() as stack:
        clients, web = (
            stack.enter_context(listen(options.port, "--port")),
            stack.enter_context(listen(options.web_port, "--web-port")),
        )
        port, web_port = clients.getsockname()[1], web.getsockname()[1]
        page = f"http://localhost:{web_port}"
        group = stack.enter_context(Group(os.environ["TAUTLINE_SERVER_PROGRAM"], stack.enter_context(Postgres())))
        try:
            members = group.start(
                3, *flags, "--web-origin", page, TAUTLINE_HOST_TOKEN=token, TAUTLINE_PASSWORD=password
            )
        except RuntimeError as error:
            raise SystemExit(f"dev: {error}".strip()) from None
        stack.enter_context(balancer(members, clients, web))
        stack.enter_context(token_file(port, token))
        processes = {member.address: member.process.pid for member in members}
        if options.json:
            print(json.dumps({"port": port, "web_port": web_port, "processes": processes}), flush=True)
        else:
            print(f"Hosting a group of three servers at localhost:{port}.\n")
            print(f"  Play:       {page}/")
            shown = "$TAUTLINE_HOST_TOKEN" if os.environ.get("TAUTLINE_HOST_TOKEN") else token
            print(f"  Host link:  {page}/#host={shown}\n")
            print("`tautline status` shows which server runs each room. To see rooms move, kill one:")
            for address, process in processes.items():
                print(f"  kill -9 {process}    # port {address.split(':')[1]}")
            print("\nStop with Ctrl-C, which deletes the rooms.", flush=True)
        keep_running(members)


if __name__ == "__main__":
    main()
