"""A TCP link on loopback that a test can spoil."""

import socket
import threading
from contextlib import suppress


class Link:
    """Passes each connection on to `target`, which is a port on loopback or the path of a socket."""

    def __init__(self, target=None):
        self.target = target
        self.stalls_after = None  # Once these bytes have gone up, nothing more comes down.
        self.admits = lambda _first_byte: True
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._flows = {"up": threading.Event(), "down": threading.Event()}
        self._is_refusing = False
        self._sockets = set()
        self.mend()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def stall(self, *directions):
        """Nothing passes, or nothing in those directions, and neither end is told."""
        for direction in directions or self._flows:
            self._flows[direction].clear()

    def cut(self):
        """Ends its connections, with what they hold, and takes no more."""
        self._is_refusing = True
        for one in list(self._sockets):
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
        for flow in self._flows.values():
            flow.set()

    def mend(self):
        self._is_refusing = False
        for flow in self._flows.values():
            flow.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=self._listener.accept()[:1], daemon=True).start()

    def _carry(self, near):
        target = self.target
        is_port = isinstance(target, int)
        with near, socket.socket(socket.AF_INET if is_port else socket.AF_UNIX) as far, suppress(OSError):
            self._sockets |= {near, far}
            if not self._is_refusing and target is not None and self.admits(near.recv(1, socket.MSG_PEEK)):
                far.connect(("127.0.0.1", target) if is_port else str(target))
                for one in (near, far) if is_port else (near,):
                    one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                back = threading.Thread(target=self._pump, args=(far, near, self._flows["down"]), daemon=True)
                back.start()
                self._pump(near, far, self._flows["up"])
                back.join()
        self._sockets -= {near, far}

    def _pump(self, source, sink, flow):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.stalls_after and self.stalls_after in data and flow is self._flows["up"]:
                    self.stalls_after = None
                    self.stall("down")
                flow.wait()
                sink.sendall(data)
        flow.wait()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
