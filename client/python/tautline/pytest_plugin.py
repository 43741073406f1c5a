"""The `tautline_room` fixture. pytest finds it once the package is installed."""

import shlex
import shutil
import tempfile
from collections.abc import Callable, Generator, Iterator
from typing import Any

import pytest

from .client import Client
from .room import Role
from .scene import Scene
from .server import Server, launch


class RoomFixture:
    """A real server on the manual clock, for one test. If the test fails, its data folder is kept."""

    def __init__(self) -> None:
        self._started: tuple[Server, Client] | None = None
        self._data: str | None = None
        self._keeps_data = False

    def start(self, scene: Scene = "playground", **options: Any) -> Client:
        """Starts the server, with the options of `launch`, and returns its host. Call it once."""
        if self._started is not None:
            raise RuntimeError("the room has been started; `host.load` replaces its scene")
        if "data" not in options:
            options["data"] = self._data = tempfile.mkdtemp(prefix="tautline-test-")
        server = None
        try:
            server = launch(scene, **options)
            self._started = server, server.join("host")
        except BaseException:
            if server is not None:
                server.close()
            self._remove_data()
            raise
        return self.host

    @property
    def server(self) -> Server:
        return self._require_start()[0]

    @property
    def host(self) -> Client:
        return self._require_start()[1]

    def join(self, role: Role, **options: Any) -> Client:
        """Another client, with the options of `connect`."""
        return self.server.join(role, **options)

    def player(self, name: str | None = None, **options: Any) -> Client:
        return self.join("player", name=name, **options)

    def spectator(self, **options: Any) -> Client:
        return self.join("spectator", **options)

    def _require_start(self) -> tuple[Server, Client]:
        if self._started is None:
            raise RuntimeError("call `start` with a scene first")
        return self._started

    def _note_failure(self, report: pytest.TestReport) -> None:
        if self._started is None:
            return
        if log := self.server.log():
            report.sections.append(("tautline-server's log", log))
        if self._data is not None:
            self._keeps_data = True
            program, folder = shlex.quote(self.server.program), shlex.quote(self._data)
            advice = (
                "The room is kept. To print it, or to host it for rewinding:\n"
                f"  {program} replay {folder}\n"
                f"  {program} serve --data {folder}"
            )
            report.sections.append(("tautline", advice))

    def _remove_data(self) -> None:
        if self._data is not None and not self._keeps_data:
            shutil.rmtree(self._data, ignore_errors=True)
            self._data = None

    def _close(self) -> None:
        if self._started is not None:
            self.server.close()
        self._remove_data()


_ROOM = pytest.StashKey[RoomFixture]()


@pytest.fixture
def tautline_room(request: pytest.FixtureRequest) -> Iterator[RoomFixture]:
    """A Tautline server for this test: `host = tautline_room.start(scene)`."""
    room = request.node.stash[_ROOM] = RoomFixture()
    yield room
    del request.node.stash[_ROOM]
    room._close()


# Older releases of pytest give this no type.
_hook_wrapper: Callable[[Callable[..., object]], object] = pytest.hookimpl(hookwrapper=True)


@_hook_wrapper
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and _ROOM in item.stash:
        item.stash[_ROOM]._note_failure(report)
