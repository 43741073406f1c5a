"""Finds the throw that lands a ball in a bin behind a fence: reset, push, step, and correct by the miss."""

import sys

import tautline

SCENE = {
    "bodies": [{"name": "ball", "position": [0, 1], "radius": 0.1, "drag": 0.3, "restitution": 0}],
    "walls": [{"name": "ground", "a": [-5, 0], "b": [50, 0]}, {"name": "fence", "a": [1, 0], "b": [1, 1]}],
    "zones": [{"name": "bin", "min": [7.8, 0], "max": [8.2, 0.2]}],
}
BIN_X = 8.0  # m
LIFT = 7.0  # N s
GAIN = 0.6  # N s of correction to a metre of miss.
MAX_THROWS = 20


def throw(host: tautline.Client, impulse: float) -> tuple[float, bool]:
    """Where the ball first strikes something, and whether it is in the bin by then."""
    host.reset()
    host.push("ball", (impulse, LIFT))
    inside = False
    for event in host.step(240).events:
        if event.kind == "impact":
            return event.point.x, inside
        if event.kind in ("entered", "left"):
            inside = event.kind == "entered"
    sys.exit("the ball never came down")


def main() -> None:
    with tautline.launch(SCENE) as server:
        host = server.join("host")
        impulse = 3.0
        for _ in range(MAX_THROWS):
            x, inside = throw(host, impulse)
            print(f"{impulse:.3f} N s lands at {x:.3f} m" + (", in the bin" if inside else ""))
            if inside:
                return
            impulse += GAIN * (BIN_X - x)
    sys.exit(f"no luck in {MAX_THROWS} throws")


if __name__ == "__main__":
    main()
