"""Words that have an order, such as low, medium and high."""

import re
from functools import lru_cache

# Each step of a scale is a pattern. A table may use any of the steps.
_MIDDLE = "medium|med|mid|middle|moderate|intermediate|average|normal"
_SCALES = (
    f"none|control|placebo, very low, low|lo|lower, {_MIDDLE}, high|hi|upper, very high",
    "none|no|absent|normal, minimal|slight, mild|light, moderate, severe|heavy|marked, very severe",
    f"tiny|xs, small|short|weak|slow|young|cold|s, {_MIDDLE}|m, "
    "large|big|long|tall|strong|fast|old|hot|l, very large|huge|xl",
    "very (poor|bad), poor|bad, fair|average|medium, good, very good, excellent",
    "never, rarely|seldom, occasionally, sometimes, often|frequently, usually|very often, always",
    "never, yearly, monthly, weekly, daily",
    "(strongly|very) (disagree|dissatisfied|unlikely), disagree|dissatisfied|unlikely, "
    "(somewhat|slightly) (disagree|dissatisfied|unlikely), neutral|undecided|neither.*, "
    "(somewhat|slightly) (agree|satisfied|likely), agree|satisfied|likely, "
    "(strongly|very) (agree|satisfied|likely)",
    "worse, same|unchanged, better|improved",
    "primary, secondary, tertiary",
    "first|1st, second|2nd, third|3rd, fourth|4th, fifth|5th",
    "0, i, ii, iii, iv, v, vi, vii, viii, ix, x",
    "untreated|control|placebo, treated|treatment",
)
_RANGE = re.compile(r"(<|under )?(?:>|over )?[=\[( ]*(\d+(?:\.\d+)?)(.*)")
_REST_OF_RANGE = re.compile(r"\D*| ?([-–,]|to) ?[\d.]+\D*")
_OPEN_OR_SPAN = re.compile(r"\d\+|\d ?([-–]|to) ?\d|\d[])]")


@lru_cache  # a questionnaire has the same answers in column after column
def ranks_of(*levels: str) -> list[int] | None:
    """Each level's place from 0, if all are steps of one scale or ranges such as 18-24.

    The levels are in lower case. They may share other words, as in "stage ii" or "low dose".
    """
    words = [level.replace("_", " ").split() for level in levels]
    phrases = [set(phrase) for phrase in words if len(phrase) > 1]
    shared = set.intersection(*phrases) if len(phrases) > 1 else set()
    bare = [" ".join(word for word in phrase if word not in shared) for phrase in words]
    for spelling in [" ".join(phrase) for phrase in words], bare:
        for steps in (scale.split(", ") for scale in _SCALES):
            places = [k for w in spelling for k, step in enumerate(steps) if re.fullmatch(step, w)]
            if len(places) == len(set(places)) == len(levels):
                return [sorted(places).index(place) for place in places]
    ranges = (_RANGE.fullmatch(level) for level in levels)
    starts = [(float(r[2]), not r[1]) for r in ranges if r and _REST_OF_RANGE.fullmatch(r[3])]
    if len(set(starts)) == len(levels) and any(map(_OPEN_OR_SPAN.search, levels)):
        return [sorted(starts).index(start) for start in starts]
    return None
