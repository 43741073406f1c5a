#pragma once

namespace tautline::fuzz {

/// With the piece below, it has every kind of part.
constexpr const char* small_scene = R"({
    "version": 1, "title": "Small", "gravity": [0, -10], "tick_rate": 60, "bounds": {"min": [-9, -9], "max": [9, 9]},
    "bodies": [{"name": "peg", "position": [0, 3], "radius": 0, "fixed": true},
               {"name": "bob", "position": [2, 3], "radius": 0.2, "color": "#f80"},
               {"name": "ball", "position": [-3, 0.6], "velocity": [0, -2], "restitution": 1}],
    "strings": [{"name": "cord", "a": "peg", "b": "bob"}],
    "ropes": [{"name": "tail", "a": "bob", "b": [4, 3], "beads": 2}],
    "walls": [{"name": "floor", "a": [-5, 0], "b": [5, 0]}],
    "zones": [{"name": "goal", "center": [0, 1], "radius": 1}]})";

/// Can be added to it, and has the keys that it lacks.
constexpr const char* small_piece = R"({
    "bodies": [{"name": "moon", "position": [0, 6], "mass": 2, "friction": 0.1, "drag": 0.1, "deceleration": 1,
                "force": [1, 0], "group": 1, "passes": [2]},
               {"name": "wheel", "position": [-2, 5], "fixed": true,
                "drive": {"frequency": 1, "sine": [0.1, 0], "cosine": [0, 0.1], "phase": 1}}], // A comment.
    "strings": [{"a": "moon", "b": "bob", "length": 5, "offset_a": [0, 0.1], "offset_b": [0.1, 0]},
                {"a": "moon", "b": "peg", "over": [{"body": "wheel", "turn": "cw", "laps": 1}], "wraps": true,
                 "reel": {"to": 9, "speed": 0.1}}],
    "rods": [{"a": "moon", "b": "peg"}],
    "springs": [{"a": "moon", "b": "ball", "stiffness": 1, "damping": 0.1}],
    "walls": [{"a": [6, 0], "b": [8, 0], "through": [7, -1]}],
    "ropes": [{"a": "peg", "b": "moon", "beads": 2, "length": 4, "bead_radius": 0.1, "bead_mass": 0.2}],
    "labels": [{"text": "{score}", "position": [0, 8], "anchor": "top", "size": 2}],
    "zones": [{"min": [0, 0], "max": [1, 1]},]})";

}  // namespace tautline::fuzz
