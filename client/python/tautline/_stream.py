"""Messages over TCP or TLS, each after its length."""

import contextlib
import re
import selectors
import socket
import ssl

from .errors import Disconnected

DEFAULT_PORT = 7777
MAX_SERVER_MESSAGE_BYTES = 1024 * 1024
_LENGTH_BYTES = 4
_CHUNK_BYTES = 64 * 1024  # Over a TLS record's size, so that a read leaves nothing hidden from the selector.
_WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)

# For a socket or two. Unlike epoll's, it makes no system call but to wait, and has nothing to close.
Selector: type[selectors.BaseSelector] = getattr(selectors, "PollSelector", selectors.SelectSelector)


def parse_address(address: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[([^\[\]]+)\]|([^\s:/\[\]]+))(?::([0-9]{1,5}))?", address)
    if found is None or not 0 < int(found[3] or DEFAULT_PORT) < 2**16:
        raise ValueError(f"an address must be HOST, HOST:PORT or [IPV6]:PORT, not {address!r}")
    return found[1] or found[2], int(found[3] or DEFAULT_PORT)


def is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")


class Stream:
    """Once made, it never blocks. It is for one thread at a time, as TLS is."""

    def __init__(self, host: str, port: int, tls: ssl.SSLContext | None, timeout: float, name: str = "") -> None:
        """The certificate must be for `name`, or else for `host`."""
        try:
            self.socket = socket.create_connection((host, port), timeout)
        except (OSError, UnicodeError) as error:
            raise Disconnected("UNREACHABLE", f"cannot connect to {host}, port {port}: {error}") from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls is not None:
            try:
                self.socket = tls.wrap_socket(self.socket, server_hostname=name or host)
            except OSError as error:
                distrusted = isinstance(error, ssl.SSLCertVerificationError)
                hint = "`tls_ca` names certificates to trust" if distrusted else "does the server use TLS?"
                raise Disconnected("TLS_FAILED", f"TLS with {host} failed: {error}; {hint}") from None
        self.socket.setblocking(False)
        self._unsent = bytearray()
        self._unread = bytearray()
        self._selector = Selector()
        self._key = self._selector.register(self.socket.fileno(), selectors.EVENT_READ)

    @property
    def has_unsent(self) -> bool:
        return bool(self._unsent)

    @property
    def awaited_events(self) -> int:
        return selectors.EVENT_READ | (selectors.EVENT_WRITE if self._unsent else 0)

    def wait(self, patience: float) -> None:
        """Until there may be something to `flush` or `receive`, or `patience` (s) is over."""
        if self._key.events != self.awaited_events:
            self._key = self._selector.modify(self._key.fd, self.awaited_events)
        self._selector.select(patience)

    def close(self) -> None:
        if isinstance(self.socket, ssl.SSLSocket):
            with contextlib.suppress(OSError):  # It sends close_notify, and then would have to wait for the server's.
                self.socket.unwrap()
        self.socket.close()

    def send(self, message: bytes) -> None:
        self._unsent += len(message).to_bytes(_LENGTH_BYTES, "big") + message
        self.flush()

    def flush(self) -> None:
        try:
            while self._unsent:
                del self._unsent[: self.socket.send(self._unsent[:_CHUNK_BYTES])]
        except _WOULD_BLOCK:
            pass
        except OSError:
            self._unsent.clear()  # Reading finds the end too, and first the server's reason if it gave one.

    def receive(self) -> list[bytes]:
        """The messages that one read completes."""
        try:
            chunk = self.socket.recv(_CHUNK_BYTES)
        except _WOULD_BLOCK:
            return []
        except OSError as error:
            raise Disconnected("LOST", f"the connection to the server broke: {error}") from None
        if not chunk:
            raise Disconnected("LOST", "the server hung up without a reason; it may have died")
        self._unread += chunk
        messages = []
        while len(self._unread) >= _LENGTH_BYTES:
            length = int.from_bytes(self._unread[:_LENGTH_BYTES], "big")
            if length > MAX_SERVER_MESSAGE_BYTES:
                raise Disconnected("PROTOCOL", f"a message claims {length} bytes; is that a Tautline server's port?")
            end = _LENGTH_BYTES + length
            if len(self._unread) < end:
                break
            messages.append(bytes(self._unread[_LENGTH_BYTES:end]))
            del self._unread[:end]
        return messages
