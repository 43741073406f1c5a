import os
from pathlib import Path

import pytest

pytest_plugins = ["tautline.pytest_plugin"]


@pytest.fixture(autouse=True)
def no_secrets(monkeypatch):
    monkeypatch.delenv("TAUTLINE_HOST_TOKEN", raising=False)
    monkeypatch.delenv("TAUTLINE_PASSWORD", raising=False)


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def program():
    return os.environ["TAUTLINE_SERVER_PROGRAM"]


@pytest.fixture
def child_environment(root):
    return {**os.environ, "PYTHONPATH": str(root / "client" / "python")}


@pytest.fixture
def puck():
    """A scene with one body of 2 kg, at rest at the origin without gravity."""
    return {"gravity": [0, 0], "bodies": [{"name": "puck", "position": [0, 0], "mass": 2}]}
