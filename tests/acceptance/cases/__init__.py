"""Small scenes whose right answers are known from mechanics, by topic."""

from acceptance.cases import crowds, impacts, motion, ropes, strings, tight_spots
from acceptance.figure import Case

TOPICS: dict[str, list[Case]] = {
    "impacts": impacts.CASES,
    "motion": motion.CASES,
    "crowds": crowds.CASES,
    "tight_spots": tight_spots.CASES,
    "strings": strings.CASES,
    "ropes": ropes.CASES,
}

CASES: dict[str, Case] = {case.__name__: case for cases in TOPICS.values() for case in cases}
