"""Where a build keeps the programs that speak `simulate`."""

from pathlib import Path


def tautline(build: Path) -> Path:
    return build / "bin/tautline-server"


def peers(build: Path) -> dict[str, Path]:
    return {
        "Box2D 2.4": build / "tests/bin/peer-box2d",
        "Chipmunk 7": build / "tests/bin/peer-chipmunk",
        "Rapier 0.19": Path(__file__).parent / "peers/rapier.mjs",
    }
