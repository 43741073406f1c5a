"""Small scenes whose right answers are known from mechanics, by topic."""

from acceptance.cases import (
    built_in,
    crowds,
    drives,
    impacts,
    linkages,
    motion,
    pulleys,
    readings,
    ropes,
    small_effects,
    strings,
    tight_spots,
    tracks,
)
from acceptance.figure import Case

TOPICS: dict[str, list[Case]] = {
    "impacts": impacts.CASES,
    "motion": motion.CASES,
    "crowds": crowds.CASES,
    "tight_spots": tight_spots.CASES,
    "strings": strings.CASES,
    "ropes": ropes.CASES,
    "pulleys": pulleys.CASES,
    "linkages": linkages.CASES,
    "tracks": tracks.CASES,
    "drives": drives.CASES,
    "small_effects": small_effects.CASES,
    "readings": readings.CASES,
    "built_in": built_in.CASES,
}

CASES: dict[str, Case] = {case.__name__: case for cases in TOPICS.values() for case in cases}
