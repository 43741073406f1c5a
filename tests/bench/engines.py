"""Where a build keeps the programs that speak `simulate`."""

from pathlib import Path

BOX2D, CHIPMUNK, RAPIER = "Box2D 2.4", "Chipmunk 7", "Rapier 0.19"


def tautline(build: Path) -> Path:
    return build / "bin/tautline-server"


def peers(build: Path) -> dict[str, Path]:
    return {
        BOX2D: build / "tests/bin/peer-box2d",
        CHIPMUNK: build / "tests/bin/peer-chipmunk",
        RAPIER: Path(__file__).parent / "peers/rapier.mjs",
    }
